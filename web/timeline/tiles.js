// The headline figures.
import { Sparkline } from '../charts/sparkline.js';
import { valueParts } from '../core/format.js';
import { fill, h, setText } from '../ui/dom.js';
import { headlines } from './layout.js';

export const TILE_POINTS = 80;

export class Tiles {
  element = h('div', { class: 'tiles' });
  /** @type {{ name: string, unit: string, number: HTMLElement, suffix: HTMLElement, shape: Sparkline }[]} */
  #tiles = [];

  /** @param {import('../core/types.js').Series[]} series */
  setSeries(series) {
    const wanted = headlines(series);
    if (wanted.map(({ name }) => name).join() === this.#tiles.map(({ name }) => name).join()) return;
    this.#tiles = wanted.map((tile) => ({
      ...tile,
      number: h('b', {}, '–'),
      suffix: h('span'),
      shape: new Sparkline(),
    }));
    const elements = this.#tiles.map(({ name, number, suffix, shape }, index) =>
      h(
        'div',
        { class: 'tile', title: name },
        h('span', { class: 'muted' }, wanted[index].title),
        h('p', {}, number, suffix),
        shape.element,
      ),
    );
    fill(this.element, elements);
  }

  /**
   * @param {(name: string) => number | null | undefined} valueOf
   * @param {(name: string) => import('../core/types.js').Columns} columnsOf
   * @param {import('../core/types.js').Range} range
   */
  show(valueOf, columnsOf, range) {
    for (const { name, unit, number, suffix, shape } of this.#tiles) {
      const parts = valueParts(valueOf(name), unit);
      setText(number, parts[0]);
      setText(suffix, parts[1]);
      shape.show(columnsOf(name), range, TILE_POINTS);
    }
  }
}
