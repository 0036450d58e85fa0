import { svg } from '../ui/icons.js';
import { lengthOf, roundStep } from './axis.js';
import { thin, within } from './columns.js';

/** A small picture of a series' shape, which stretches to fill its box. */
export class Sparkline {
  #path = svg('path', {});
  element = svg(
    'svg',
    { class: 'sparkline', viewBox: '0 0 1000 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    this.#path,
  );

  /**
   * @param {import('../core/types.js').Columns} columns
   * @param {import('../core/types.js').Range} range
   * @param {number} points
   */
  show(columns, range, points) {
    const { t, value } = thin(within(columns, range), roundStep(lengthOf(range) / points));
    const top = Math.max(...value.map((point) => point ?? 0)) || 1;
    const moves = value.map((point, index) => {
      if (point === null) return '';
      const x = (1000 * (t[index] - range.from)) / lengthOf(range);
      return `${value[index - 1] == null ? 'M' : 'L'}${x.toFixed(1)} ${(94 - (88 * point) / top).toFixed(1)}`;
    });
    this.#path.setAttribute('d', moves.join(''));
  }
}
