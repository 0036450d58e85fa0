// The scheduler's view: a lane for each thread, coloured by its state, and one for each CPU, coloured by process.
import { FONT } from '../charts/chartjs.js';
import { colorIndexOf } from '../charts/lanes.js';
import { clipTo, fitText, Plot } from '../charts/plot.js';
import { formatDuration, formatValue, plural } from '../core/format.js';
import { button, fill, h, setText } from '../ui/dom.js';
import { color } from '../ui/theme.js';

/**
 * @typedef {number[]} Segment A thread's is start, end and its shares running, runnable and blocked. A CPU's is start,
 *   end, the pid that had most of it, and its busy share.
 * @typedef {{ recorded: boolean, all_cpus: boolean, threads_omitted: number,
 *   threads: (import('../core/types.js').ThreadTimes & { segments: Segment[] })[],
 *   cpus: { cpu: number, segments: Segment[] }[], processes: { pid: number, name: string, target: boolean }[] }} Schedule
 * @typedef {{ label: string, segments: Segment[], tid?: number, estimated?: boolean }} Lane A CPU's has no tid.
 */

const ROW_HEIGHT = 18;
const MARGIN = 5;
const FIRST_LANES = 8;
const STATES = [
  { name: 'running', color: 'series-3', alpha: 0.85 },
  { name: 'waiting for a CPU', color: 'series-2', alpha: 0.85 },
  { name: 'blocked', color: 'muted', alpha: 0.25 },
];
/** The first series colour is the target's. */
const OTHERS_COLORS = ['series-4', 'series-5', 'series-6', 'series-8'];

export class ScheduleTrack {
  #labels = h('div', { class: 'lane-labels' });
  #note = h('span', { class: 'muted' });
  #more = button('', () => this.#unfold(), { class: 'quiet link more', hidden: true });
  /** @type {Schedule | null} */
  #schedule = null;
  /** @type {Lane[]} */
  #lanes = [];
  /** @type {(number | null | undefined)[]} */
  #foremost = [];
  /** @type {Map<number, Schedule['processes'][number]>} */
  #processes = new Map();
  #most = FIRST_LANES;
  #tallest = 0;
  #plot;

  /**
   * @param {import('../charts/axis.js').TimeAxis} axis
   * @param {AbortSignal} signal
   */
  constructor(axis, signal) {
    this.#plot = new Plot(axis, {
      label: 'Threads by state and CPUs by process, over time',
      signal,
      paint: (surface) => this.#paint(surface),
      describe: (t, y) => this.#describe(t, y),
      rangeAt: (t, y) => {
        const { segment } = this.#at(t, y);
        return segment && { from: segment[0], to: segment[1] };
      },
    });
    const key = STATES.map((state) => {
      const swatch = h('i');
      Object.assign(swatch.style, { background: `var(--${state.color})`, opacity: state.alpha });
      return h('span', { class: 'muted key' }, swatch, state.name);
    });
    const head = h('div', { class: 'row lanes-head' }, h('h3', {}, 'Threads and CPUs'), key, this.#note, this.#more);
    this.element = h('div', { class: 'track lanes schedule', hidden: true }, head, this.#labels, this.#plot.element);
  }

  get width() {
    return this.#plot.width;
  }

  /** @param {Schedule | null} schedule */
  show(schedule) {
    this.#schedule = schedule;
    this.#processes = new Map(schedule?.processes.map((process) => [process.pid, process]));
    this.#layOut();
  }

  /** @param {(number | null | undefined)[]} tids These threads come first. */
  putFirst(tids) {
    this.#foremost = tids;
    this.#layOut();
  }

  #unfold() {
    this.#most = Infinity;
    this.#layOut();
  }

  #layOut() {
    this.element.hidden = !this.#schedule?.recorded;
    if (!this.#schedule) return;
    const { threads, cpus, all_cpus: seesAll, threads_omitted: omitted } = this.#schedule;
    const isFirst = (/** @type {{ tid: number }} */ { tid }) => Number(this.#foremost.includes(tid));
    // The busiest are shown, but in a fixed order, so that they keep their places during a zoom.
    const shown = [...threads].sort((a, b) => isFirst(b) - isFirst(a)).slice(0, this.#most);
    shown.sort((a, b) => isFirst(b) - isFirst(a) || a.tid - b.tid);
    this.#lanes = [
      ...shown.map((thread) => ({ ...thread, label: `${thread.name} ${thread.tid}` })),
      ...cpus.slice(0, this.#most).map(({ cpu, segments }) => ({ label: `CPU ${cpu}`, segments })),
    ];
    const folded = threads.length + cpus.length - this.#lanes.length;
    this.#more.hidden = folded === 0;
    setText(this.#more, `Show ${plural(folded, 'more lane')}`);
    const notes = [
      !seesAll && 'Other processes could not be seen',
      omitted > 0 && `${plural(omitted, 'thread')} less busy are not drawn`,
    ];
    setText(this.#note, notes.filter(Boolean).join('. '));
    fill(
      this.#labels,
      this.#lanes.map(({ label }) => h('div', { title: label }, label)),
    );
    // It never shrinks, so that the page does not jump during a zoom.
    this.#tallest = Math.max(this.#tallest, this.#lanes.length);
    this.#plot.element.style.minHeight = `${this.#tallest * ROW_HEIGHT + 2 * MARGIN}px`;
    this.#plot.redraw();
  }

  /**
   * @param {number} t
   * @param {number} y
   */
  #at(t, y) {
    const lane = this.#lanes.at(Math.max(0, Math.floor((y - MARGIN) / ROW_HEIGHT)));
    return { lane, segment: lane?.segments.find(([start, end]) => start <= t && t <= end) };
  }

  /**
   * @param {number} t
   * @param {number} y
   */
  #describe(t, y) {
    const { lane, segment } = this.#at(t, y);
    if (!lane || !segment) return null;
    const [start, end, ...values] = segment;
    const share = (/** @type {number} */ part) => (part < 1 ? ` ${formatValue(100 * part, '%')}` : '');
    const words = lane.tid
      ? STATES.flatMap(({ name }, state) => (values[state] > 0 ? name + share(values[state]) : [])).join(', ')
      : `${this.#processes.get(values[0])?.name ?? 'pid'} ${values[0]}${values[1] < 1 ? `, busy${share(values[1])}` : ''}`;
    return [
      h('div', { class: 'row' }, lane.label, h('b', {}, formatDuration(end - start))),
      h('div', {}, words, lane.estimated && ' (waits estimated)'),
    ];
  }

  /** @param {import('../charts/plot.js').Surface} surface */
  #paint({ ctx, area, x }) {
    const height = ROW_HEIGHT - 2;
    clipTo(ctx, area);
    ctx.font = FONT;
    this.#lanes.forEach(({ tid, segments }, row) => {
      const bottom = MARGIN + row * ROW_HEIGHT + height;
      for (const [start, end, ...values] of segments) {
        const [left, right] = [Math.max(area.left, x(start)), Math.min(area.right, x(end))];
        if (right <= left) continue;
        const process = tid ? undefined : this.#processes.get(values[0]);
        const ofProcess = process?.target
          ? 'series-1'
          : OTHERS_COLORS[colorIndexOf(process?.name ?? '') % OTHERS_COLORS.length];
        const layers = tid ? STATES : [{ color: ofProcess, alpha: 0.55 }];
        let top = bottom;
        layers.forEach((layer, index) => {
          const own = height * values[tid ? index : 1];
          Object.assign(ctx, { fillStyle: color(layer.color), globalAlpha: layer.alpha });
          if (own > 0) ctx.fillRect(left, (top -= own), right - left, own);
        });
        if (!process || right - left < 30) continue;
        Object.assign(ctx, { fillStyle: color('text'), globalAlpha: 1 });
        ctx.fillText(fitText(ctx, process.name, right - left - 8), left + 4, bottom - 4);
      }
    });
  }
}
