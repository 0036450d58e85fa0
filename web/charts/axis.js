// The time axis that a page's charts share: what there is, what is in view, the crosshair and the selection.

/** @typedef {import('../core/types.js').Range} Range */
/** @typedef {'view' | 'cursor' | 'dragging' | 'selection' | 'marks'} Change */
/** @typedef {import('../core/types.js').Marker & { color?: string }} Mark */
/** @typedef {{ markers: Mark[], throttled: Range[] }} Marks Drawn across all charts. */

const SHORTEST_VIEW_MS = 0.01;

/** @param {Range} range */
export const lengthOf = ({ from, to }) => to - from;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number} ms No gesture is finer than this, and it keeps links short. */
export const toMicrosecond = (ms) => Number(ms.toFixed(3));

export class TimeAxis {
  /** @type {Range} */
  extent = { from: 0, to: 1000 };
  /** @type {Range} */
  view = this.extent;
  /** @type {number | null} */
  cursor = null;
  /** @type {Range | null} */
  selection = null;
  /** @type {Marks} */
  marks = { markers: [], throttled: [] };
  /** @type {(Range & { title: string })[]} The outermost spans, while they are few enough to draw across all charts. */
  spans = [];
  /** While not null, the view stays on the newest this many ms. */
  followMs = /** @type {number | null} */ (Infinity);
  /** @type {Set<(change: Change) => void>} */
  #listeners = new Set();

  /**
   * @param {(change: Change) => void} listener
   * @param {AbortSignal} signal
   */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  /** @param {Change} change */
  #tell(change) {
    for (const listener of this.#listeners) listener(change);
  }

  /** @param {Range} extent */
  setExtent({ from, to }) {
    this.extent = { from, to: Math.max(to, from + SHORTEST_VIEW_MS) };
    if (this.followMs === null) this.setView(this.view);
    else this.follow(this.followMs);
  }

  /** @param {number} ms Infinity shows everything. */
  follow(ms) {
    this.followMs = ms;
    this.view = { from: Math.max(this.extent.from, this.extent.to - ms), to: this.extent.to };
    this.#tell('view');
  }

  /**
   * Stops following. The view is moved and cut to lie within the extent.
   * @param {Range} view
   */
  setView(view) {
    const length = clamp(lengthOf(view), SHORTEST_VIEW_MS, lengthOf(this.extent));
    const from = clamp(view.from, this.extent.from, this.extent.to - length);
    this.followMs = null;
    this.view = { from, to: from + length };
    this.#tell('view');
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number | null} [at] The time that stays in place. Without one, a following view keeps following.
   */
  zoom(factor, at = null) {
    const length = clamp(lengthOf(this.view) * factor, SHORTEST_VIEW_MS, lengthOf(this.extent));
    const following = at === null ? (this.followMs ?? Infinity) : Infinity;
    if (following < Infinity) return this.follow(factor > 1 ? Math.max(length, following) : length);
    const share = at === null ? 0.5 : clamp(this.shareOf(at), 0, 1);
    const from = this.timeAt(share) - share * length;
    this.setView({ from, to: from + length });
  }

  /** @param {number} share Of the view's length; negative is earlier. */
  pan(share) {
    this.setView({ from: this.timeAt(share), to: this.timeAt(1 + share) });
  }

  /** @param {number} share 0 is the view's left edge and 1 its right. */
  timeAt(share) {
    return this.view.from + share * lengthOf(this.view);
  }

  /** @param {number} t */
  shareOf(t) {
    return (t - this.view.from) / lengthOf(this.view);
  }

  /** @param {number | null} t */
  setCursor(t) {
    this.cursor = t;
    this.#tell('cursor');
  }

  /**
   * @param {Range | null} range Its ends may come in either order.
   * @param {boolean} [isDragging] The user has not let go yet.
   */
  select(range, isDragging = false) {
    const ends = range ? [range.from, range.to].map((t) => clamp(t, this.extent.from, this.extent.to)) : [0, 0];
    this.selection = ends[0] === ends[1] ? null : { from: Math.min(...ends), to: Math.max(...ends) };
    this.#tell(isDragging ? 'dragging' : 'selection');
  }

  /** @param {Range} range Selects it, and shows it with what comes before and after. */
  goTo(range) {
    const margin = Math.max(2 * lengthOf(range), 100);
    this.setView({ from: range.from - margin, to: range.to + margin });
    this.select(range);
  }

  /** The stretch from each of the user's markers to the next. hwscope's own begin none. */
  get scenes() {
    const markers = this.marks.markers.filter(({ kind }) => !kind);
    return markers.map(({ t, text }, index) => {
      let next = index + 1;
      while (markers[next]?.t === t) next++;
      return { from: t, to: markers[next]?.t ?? this.extent.to, text };
    });
  }

  /** @param {TimeAxis['spans']} spans */
  setSpans(spans) {
    if (spans.length + this.spans.length === 0) return;
    this.spans = spans;
    this.#tell('marks');
  }

  /** @param {Marks} marks */
  setMarks(marks) {
    this.marks = marks;
    this.#tell('marks');
  }
}

const CLOCK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];

/**
 * The least of 1, 2 and 5 times a power of ten that is at least `value`.
 * @param {number} value Above 0.
 */
export function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/**
 * At most `count` round times within a range.
 * @param {Range} range
 * @param {number} count
 */
export function timeTicks(range, count) {
  const least = lengthOf(range) / Math.max(1, count - 1);
  const seconds = CLOCK_STEPS_S.find((step) => step * 1000 >= least) ?? 86_400 * roundStep(least / 86_400_000);
  const step = least <= 500 ? roundStep(least) : seconds * 1000;
  const first = Math.ceil(range.from / step);
  const length = Math.floor(range.to / step) - first + 1;
  return { step, times: Array.from({ length }, (_, index) => (first + index) * step + 0) };
}
