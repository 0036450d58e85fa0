// Spans and kernels as bars on the time axis.
import { formatCount, formatDuration } from '../core/format.js';
import { h, setText } from '../ui/dom.js';
import { color } from '../ui/theme.js';
import { lengthOf } from './axis.js';
import { FONT } from './chartjs.js';
import { colorIndexOf, laneRows, outermostSpans } from './lanes.js';
import { clipTo, fitText, Plot } from './plot.js';
import { seriesColor } from './track.js';

const ROW_HEIGHT = 18;
const MOST_ROWS = 40;
const MARGIN = 5;

export class LaneTrack {
  /** @type {import('./lanes.js').LaneRow[]} */
  #rows = [];
  #note = h('span', { class: 'muted' });
  #axis;
  #plot;
  #tallest = 2;

  /**
   * @param {import('./axis.js').TimeAxis} axis
   * @param {AbortSignal} signal
   */
  constructor(axis, signal) {
    this.#axis = axis;
    /** @type {(t: number, y: number) => import('../core/types.js').TimedEvent | undefined} */
    const eventAt = (t, y) => {
      const slack = lengthOf(axis.view) / this.#plot.width;
      const row = this.#rows[Math.floor((y - MARGIN) / ROW_HEIGHT)];
      return row?.events.find(({ start, end }) => start - slack <= t && t <= end + slack);
    };
    this.#plot = new Plot(axis, {
      label: 'Spans and kernels over time',
      signal,
      paint: (surface) => this.#paint(surface),
      describe: (t, y) => describe(eventAt(t, y)),
      rangeAt: (t, y) => {
        const event = eventAt(t, y);
        return event && { from: event.start, to: event.end };
      },
    });
    const head = h(
      'div',
      { class: 'track-head' },
      h('h3', {}, 'Spans and kernels'),
      h('div', { class: 'legend' }, this.#note),
    );
    this.element = h('div', { class: 'track lanes', hidden: true }, head, this.#plot.element);
  }

  /**
   * @param {import('../core/types.js').TimedEvent[]} events
   * @param {number} omitted
   */
  show(events, omitted) {
    const rows = laneRows(events);
    this.#rows = rows.slice(0, MOST_ROWS);
    // It never shrinks, so that the page does not jump during a zoom.
    this.#tallest = Math.max(this.#tallest, this.#rows.length);
    this.#plot.element.style.minHeight = `${this.#tallest * ROW_HEIGHT + 2 * MARGIN}px`;
    this.element.hidden &&= rows.length === 0;
    const missing = rows.slice(MOST_ROWS).reduce((sum, row) => sum + row.events.length, omitted);
    setText(this.#note, missing > 0 ? `${formatCount(missing)} more are not drawn: zoom in` : 'Click one to select it');
    this.#axis.setSpans(outermostSpans(rows));
    this.#plot.redraw();
  }

  /** @param {import('./plot.js').Surface} surface */
  #paint({ ctx, area, x }) {
    const topOf = (/** @type {number} */ row) => MARGIN + row * ROW_HEIGHT;
    Object.assign(ctx, { font: FONT, textAlign: 'right', fillStyle: color('muted') });
    this.#rows.forEach(({ label }, row) => ctx.fillText(label, area.left - 4, topOf(row) + 12, area.left - 6));
    clipTo(ctx, area);
    ctx.textAlign = 'left';
    this.#rows.forEach(({ events }, row) => {
      for (const { name, start, end } of events) {
        const [left, right] = [Math.max(area.left - 2, x(start)), Math.min(area.right + 2, x(end))];
        if (right < left) continue;
        const width = right - left;
        Object.assign(ctx, { fillStyle: color(seriesColor(colorIndexOf(name))), globalAlpha: width > 4 ? 0.45 : 0.9 });
        ctx.fillRect(left, topOf(row), width > 4 ? width - 1 : Math.max(1, width), ROW_HEIGHT - 2);
        Object.assign(ctx, { fillStyle: color('text'), globalAlpha: 1 });
        if (width > 30) ctx.fillText(fitText(ctx, name, width - 10), left + 5, topOf(row) + 12);
      }
    });
  }
}

/** @param {import('../core/types.js').TimedEvent | undefined} event */
function describe(event) {
  if (!event) return null;
  const details = Object.entries(event.detail ?? {}).map(([key, value]) =>
    h('div', { class: 'muted' }, `${key}: ${value}`),
  );
  return [h('div', { class: 'row' }, event.name, h('b', {}, formatDuration(event.end - event.start))), details];
}
