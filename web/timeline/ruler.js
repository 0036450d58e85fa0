// The top of the timeline, which stays in view: the overview, the times with their markers, and the diagnosis.
import { lengthOf, timeTicks } from '../charts/axis.js';
import { FONT } from '../charts/chartjs.js';
import { clipTo, fitText, Plot, TICK_SPACING } from '../charts/plot.js';
import { formatDuration, formatTime } from '../core/format.js';
import { h, setText } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { color } from '../ui/theme.js';
import { overviewStrip } from './overview.js';

/** @typedef {import('../charts/plot.js').Surface} Surface */

/** @typedef {import('../core/types.js').Range & { title: string, limit?: string }} Bar */

const [TIMES_END, MARKERS_END, BAND_HEIGHT] = [17, 34, 20];
/** @type {Record<string, string>} */
const LIMIT_COLORS = { gpu: 'series-2', cpu: 'series-1', waiting: 'series-4', frame_cap: 'series-3', none: 'series-7' };

export class Ruler {
  /** @type {import('../core/types.js').Stretch[]} */
  #stretches = [];
  #mostBands = 0;
  #axis;
  #plot;

  /**
   * @param {import('../charts/axis.js').TimeAxis} axis
   * @param {object} options
   * @param {Parameters<typeof overviewStrip>[1]} options.overview
   * @param {HTMLElement} options.status
   * @param {AbortSignal} options.signal
   */
  constructor(axis, { overview, status, signal }) {
    this.#axis = axis;
    this.#plot = new Plot(axis, {
      label: 'Time ruler with markers and diagnosis',
      signal,
      isRuler: true,
      paint: (surface) => this.#paint(surface),
      describe: (t, y) => (y > MARKERS_END ? this.#barAt(t, y)?.title : this.#markerBefore(t)?.text),
      rangeAt: (t, y) => (y > MARKERS_END ? this.#barAt(t, y) : y > TIMES_END ? this.#sceneAt(t) : null),
    });
    axis.listen((change) => change === 'marks' && this.#makeRoom(), signal);
    const strip = overviewStrip(axis, overview, signal);
    this.redraw = strip.redraw;
    const length = h('span', { class: 'muted' });
    axis.listen(
      (change) => change === 'view' && setText(length, `${formatDuration(lengthOf(axis.view))} in view`),
      signal,
    );
    const zoom = h(
      'div',
      { class: 'row zoom' },
      iconButton('plus', 'Zoom in (W)', () => axis.zoom(0.5)),
      iconButton('minus', 'Zoom out (S)', () => axis.zoom(2)),
      iconButton('fit', 'Show everything (0)', () => axis.follow(Infinity)),
      length,
    );
    const head = h(
      'div',
      { class: 'track-head' },
      zoom,
      status,
      h('p', { class: 'how' }, 'Drag selects · Ctrl+wheel or W, S zooms'),
    );
    this.element = h('div', { class: 'track ruler' }, head, h('div', {}, strip.element, this.#plot.element));
  }

  /** @param {import('../core/types.js').Stretch[]} stretches */
  showDiagnosis(stretches) {
    this.#stretches = stretches.filter(({ limit }) => Object.hasOwn(LIMIT_COLORS, limit));
    this.#makeRoom();
    this.#plot.redraw();
  }

  /** @returns {Bar[][]} */
  get #bands() {
    return [this.#stretches, this.#axis.spans].filter((bars) => bars.length > 0);
  }

  /** It never shrinks, so that the page does not jump during a zoom. */
  #makeRoom() {
    this.#mostBands = Math.max(this.#mostBands, this.#bands.length);
    this.#plot.element.style.minHeight = `${MARKERS_END + 3 + this.#mostBands * BAND_HEIGHT}px`;
  }

  /** @type {(t: number, y: number) => Bar | undefined} */
  #barAt = (t, y) =>
    this.#bands[Math.floor((y - MARKERS_END) / BAND_HEIGHT)]?.find(({ from, to }) => from <= t && t <= to);

  /** @param {number} t */
  #markerBefore(t) {
    return this.#axis.marks.markers.findLast((marker) => marker.t <= t);
  }

  /** @param {number} t */
  #sceneAt(t) {
    return this.#axis.scenes.findLast(({ from }) => from <= t);
  }

  /** @param {Surface} surface */
  #paint({ ctx, area, x }) {
    clipTo(ctx, area);
    Object.assign(ctx, { font: FONT, fillStyle: color('muted') });
    const { step, times } = timeTicks(this.#axis.view, Math.max(3, area.width / TICK_SPACING));
    for (const t of times) {
      ctx.fillRect(Math.round(x(t)), 5, 1, 10);
      if (x(t) < area.right - 30) ctx.fillText(formatTime(t, step), x(t) + 5, 14);
    }

    /** @type {(text: string, from: number, to: number, baseline: number) => void} */
    const write = (text, from, to, baseline) => {
      const [left, right] = [Math.max(x(from), area.left) + 5, Math.min(x(to), area.right) - 4];
      if (right - left > 12) ctx.fillText(fitText(ctx, text, right - left), left, baseline);
    };
    ctx.fillStyle = color('marker');
    this.#axis.marks.markers.forEach(({ t, text }, index, all) => {
      ctx.fillRect(Math.round(x(t)), TIMES_END + 2, 2, MARKERS_END - TIMES_END - 3);
      write(text, t, all[index + 1]?.t ?? Infinity, MARKERS_END - 4);
    });

    this.#bands.forEach((bars, row) => {
      const top = MARKERS_END + 2 + row * BAND_HEIGHT;
      for (const { from, to, title, limit = 'none' } of bars) {
        Object.assign(ctx, { fillStyle: color(LIMIT_COLORS[limit]), globalAlpha: limit === 'none' ? 0.18 : 0.38 });
        ctx.fillRect(x(from), top, Math.max(1, x(to) - x(from) - 1), BAND_HEIGHT - 2);
        Object.assign(ctx, { fillStyle: color('text'), globalAlpha: 1 });
        // The colour tells the kind of limit, so a short bar keeps the end of its title.
        const forms = limit === 'gpu' ? [title, title.replace(/.*: /, ''), title.replace(/.*[:,] /, '')] : [title];
        const fitting = forms.find((form) => ctx.measureText(form).width < x(to) - x(from) - 9);
        write(fitting ?? forms[forms.length - 1], from, to, top + 13);
      }
    });
  }
}
