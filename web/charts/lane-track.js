// Spans and kernels as bars on the time axis.
import { formatCount, formatDuration, plural } from '../core/format.js';
import { fill, h, setText } from '../ui/dom.js';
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
  #labels = h('div', { class: 'lane-labels' });
  #axis;
  #plot;
  #tallest = 2;

  /**
   * @param {import('./axis.js').TimeAxis} axis
   * @param {AbortSignal} signal
   */
  constructor(axis, signal) {
    this.#axis = axis;
    /** @type {(t: number, y: number) => import('./lanes.js').Bar | undefined} */
    const eventAt = (t, y) => {
      const slack = lengthOf(axis.view) / this.#plot.width;
      const row = this.#rows[Math.floor((y - MARGIN) / ROW_HEIGHT)];
      return row?.events.findLast(({ start, end }) => start - slack <= t && t <= end + slack);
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
    const head = h('div', { class: 'row lanes-head' }, h('h3', {}, 'Spans and kernels'), this.#note);
    this.element = h('div', { class: 'track lanes', hidden: true }, head, this.#labels, this.#plot.element);
  }

  /** @param {import('../core/types.js').Records} records */
  show({ events, summaries = [], threads, omitted = 0 }) {
    const rows = laneRows([...summaries, ...events], threads);
    this.#rows = rows.slice(0, MOST_ROWS);
    // It never shrinks, so that the page does not jump during a zoom.
    this.#tallest = Math.max(this.#tallest, this.#rows.length);
    this.#plot.element.style.minHeight = `${this.#tallest * ROW_HEIGHT + 2 * MARGIN}px`;
    this.element.hidden &&= rows.length === 0;
    const labels = this.#rows.map(({ label }) => h('div', { title: label }, label));
    fill(this.#labels, labels);
    const below = rows.length - this.#rows.length;
    const notes = [
      summaries.length > 0 && `${formatCount(countOf(summaries))} are drawn as summaries, the higher the busier`,
      summaries.length === 0 && omitted > 0 && `${formatCount(omitted)} more are not drawn: zoom in`,
      below > 0 && `${plural(below, 'more row')} would not fit`,
    ];
    setText(this.#note, notes.filter(Boolean).join('. ') || 'Click one to select it');
    this.#axis.setSpans(outermostSpans(rows));
    this.#plot.redraw();
  }

  /** @param {import('./plot.js').Surface} surface */
  #paint({ ctx, area, x }) {
    const topOf = (/** @type {number} */ row) => MARGIN + row * ROW_HEIGHT;
    clipTo(ctx, area);
    ctx.font = FONT;
    this.#rows.forEach(({ events }, row) => {
      for (const bar of events) {
        const { start, end } = bar;
        const name = bar.name ?? '';
        const [left, right] = [Math.max(area.left - 2, x(start)), Math.min(area.right + 2, x(end))];
        if (right < left) continue;
        const width = right - left;
        if ('count' in bar) {
          const height = Math.max(2, Math.min(1, bar.total_ms / (end - start) || 0) * (ROW_HEIGHT - 2));
          Object.assign(ctx, { fillStyle: color('muted'), globalAlpha: 0.7 });
          ctx.fillRect(left, topOf(row + 1) - 2 - height, Math.max(1, width), height);
          continue;
        }
        Object.assign(ctx, { fillStyle: color(seriesColor(colorIndexOf(name))), globalAlpha: width > 4 ? 0.45 : 0.9 });
        ctx.fillRect(left, topOf(row), width > 4 ? width - 1 : Math.max(1, width), ROW_HEIGHT - 2);
        Object.assign(ctx, { fillStyle: color('text'), globalAlpha: 1 });
        if (width > 30) ctx.fillText(fitText(ctx, name, width - 10), left + 5, topOf(row) + 12);
      }
    });
  }
}

/** @param {import('../core/types.js').RecordSummary[]} bars */
const countOf = (bars) => bars.reduce((sum, { count }) => sum + count, 0);

/** @param {import('./lanes.js').Bar | undefined} event */
function describe(event) {
  if (!event) return null;
  if ('count' in event) {
    const names = event.name && h('div', { class: 'muted' }, event.mixed ? `${event.name} and others` : event.name);
    return [h('div', {}, `${plural(event.count, event.kind)}, ${formatDuration(event.total_ms)} in all`), names];
  }
  const details = Object.entries(event.detail ?? {}).map(([key, value]) =>
    h('div', { class: 'muted' }, `${key}: ${value}`),
  );
  return [h('div', { class: 'row' }, event.name, h('b', {}, formatDuration(event.end - event.start))), details];
}
