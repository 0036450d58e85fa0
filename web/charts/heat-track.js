// Many parts of one counter, a row each: the stronger the colour, the higher the value.
import { formatValue, plural } from '../core/format.js';
import { h, setText } from '../ui/dom.js';
import { color } from '../ui/theme.js';
import { lengthOf, roundStep } from './axis.js';
import { FONT } from './chartjs.js';
import { indexAt, statistics, thin, within } from './columns.js';
import { clipTo, fitText, Plot } from './plot.js';
import { trackElement } from './track.js';
import { valueScale } from './value-scale.js';

const PIXELS_PER_CELL = 4;
const ROW_HEIGHT = 13;
const TALLEST = 260;
const BUSIEST_ROWS = 16;
const MARGIN = 4;

export class HeatTrack {
  /** @type {import('./track.js').Trace[]} */
  #rows = [];
  #scale = { min: 0, max: 1 };
  #rowHeight = ROW_HEIGHT;

  /**
   * @param {import('./axis.js').TimeAxis} axis
   * @param {import('./track.js').TrackOptions & { rows: number, busiestFirst: boolean }} options
   */
  constructor(axis, options) {
    const { title, unit, signal, traces, busiestFirst } = options;
    const [least, most, note] = [h('span'), h('span'), h('span', { class: 'muted' })];
    const legend = h('div', { class: 'legend' }, h('div', { class: 'ramp' }, least, h('i'), most), note);
    const count = busiestFirst ? Math.min(options.rows, BUSIEST_ROWS) : options.rows;
    this.#rowHeight = Math.max(1, Math.min(ROW_HEIGHT, Math.floor(TALLEST / count)));

    const prepare = (/** @type {unknown} */ _, /** @type {number} */ width) => {
      const { view } = axis;
      const step = roundStep((lengthOf(view) / width) * PIXELS_PER_CELL);
      const all = traces(view, width / 2).map((trace) => ({ ...trace, ...thin(within(trace, view), step) }));
      const ranked = all.map((trace) => ({ trace, ...statistics(trace, view) }));
      if (busiestFirst) ranked.sort((a, b) => (b.mean ?? -1) - (a.mean ?? -1));
      this.#rows = ranked.slice(0, count).map(({ trace }) => trace);
      const values = this.#rows.map(({ value }) => value.filter((point) => point !== null));
      const low = Math.min(...values.map((row) => Math.min(...row)));
      this.#scale = valueScale(low, Math.max(...values.map((row) => Math.max(...row))), unit);
      setText(least, formatValue(this.#scale.min, unit));
      setText(most, formatValue(this.#scale.max, unit));
      setText(note, all.length > count ? `The ${count} highest of ${all.length}` : plural(count, 'row'));
    };
    const plot = new Plot(axis, {
      label: `Heat map of ${title}`,
      signal,
      ask: (width) => traces(axis.view, width / 2),
      prepare,
      paint: (surface) => this.#paint(surface),
      describe: (t, y) => {
        const row = this.#rows[Math.floor((y - MARGIN) / this.#rowHeight)];
        return (
          row && h('div', { class: 'row' }, row.label, h('b', {}, formatValue(row.value[indexAt(row.t, t)], unit)))
        );
      },
    });
    plot.element.style.minHeight = `${count * this.#rowHeight + 2 * MARGIN}px`;
    this.redraw = plot.redraw;
    this.element = trackElement(axis, plot, options, {
      legend,
      caption: () => [{ text: `${least.textContent} to ${most.textContent}`, color: 'muted' }],
    });
  }

  /** @param {import('./plot.js').Surface} surface */
  #paint({ ctx, area, x }) {
    const height = this.#rowHeight;
    const labelled = Math.ceil(ROW_HEIGHT / height);
    Object.assign(ctx, { font: FONT, textAlign: 'right', textBaseline: 'top', fillStyle: color('muted') });
    rowLabels(this.#rows).forEach((label, row) => {
      if (row % labelled === 0)
        ctx.fillText(fitText(ctx, label, area.left - 6), area.left - 4, MARGIN + row * height + 1);
    });
    clipTo(ctx, area);
    ctx.fillStyle = color('series-1');
    const { min, max } = this.#scale;
    this.#rows.forEach(({ t, value }, row) => {
      for (let index = 1; index < t.length; index++) {
        const [point, left] = [value[index], Math.round(x(t[index - 1]))];
        if (point === null) continue;
        // The faintest shade still differs from a gap.
        ctx.globalAlpha = 0.07 + (0.93 * (point - min)) / (max - min);
        ctx.fillRect(left, MARGIN + row * height, Math.round(x(t[index])) - left, height > 5 ? height - 1 : height);
      }
    });
  }
}

/**
 * There is room for a thread's name or its id: the name, unless another row has it too.
 * @param {import('./track.js').Trace[]} rows
 */
function rowLabels(rows) {
  const parts = rows.map(({ name, label = name }) => label.split(/ (?=\d+$)/));
  return parts.map(([name, id]) => (id && parts.filter(([other]) => other === name).length > 1 ? id : name));
}
