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
    const levels = value.map((point) => point ?? 0);
    const bottom = Math.min(0, ...levels);
    const height = Math.max(0, ...levels) - bottom || 1;
    const moves = value.map((point, index) => {
      if (point === null) return '';
      const x = (1000 * (t[index] - range.from)) / lengthOf(range);
      return `${value[index - 1] == null ? 'M' : 'L'}${x.toFixed(1)} ${(94 - (88 * (point - bottom)) / height).toFixed(1)}`;
    });
    this.#path.setAttribute('d', moves.join(''));
  }
}
