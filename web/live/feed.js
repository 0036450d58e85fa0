// What has come over the live WebSocket, on one time axis that outlasts reconnections and changes of settings.
import { targetName } from '../core/describe.js';

/** The server merges the points of streams faster than this into steps of THINNED_STEP_MS. */
const THINNED_BELOW_MS = 4;
const THINNED_STEP_MS = 20;
const MOST_EVENTS = 4000;

export class LiveFeed {
  /** @type {number | null} The session being recorded. */
  session = null;
  /** @type {import('../core/types.js').Settings} */
  settings = {};
  /** @type {import('../core/types.js').Series[]} */
  series = [];
  /** @type {import('../core/types.js').Message[]} */
  messages = [];
  /** @type {import('../core/types.js').Marker[]} */
  markers = [];
  /** @type {import('../core/types.js').TimedEvent[]} Spans and kernels. */
  events = [];
  /** @type {import('../core/types.js').Range | null} Null before the first batch. */
  extent = null;
  #samples;
  /** Feeds with the same identity carry on each other's history. */
  #identity = '';
  #originMs = 0;
  #offsetMs = 0;
  /** @type {Set<string>} The series that have had a point since the last break. */
  #resumed = new Set();
  #awaitsBatch = true;

  /** @param {import('../timeline/samples.js').Samples} samples */
  constructor(samples) {
    this.#samples = samples;
  }

  /**
   * @param {import('../core/types.js').Feed} feed
   * @returns {boolean} Whether the time axis starts afresh.
   */
  start({ started_at: startedAt, session, settings, series, messages, simulated }) {
    const identity = JSON.stringify([session, session && startedAt, targetName(settings.target), simulated]);
    const isAfresh = identity !== this.#identity;
    if (isAfresh) {
      Object.assign(this, { markers: [], events: [], extent: null });
      this.#samples.clear();
      this.#identity = identity;
      this.#originMs = Date.parse(startedAt);
    }
    Object.assign(this, { session, settings, series, messages });
    this.#offsetMs = Date.parse(startedAt) - this.#originMs;
    this.#samples.liveStep = (settings.interval_ms ?? Infinity) < THINNED_BELOW_MS ? THINNED_STEP_MS : 0;
    this.#resumed.clear();
    this.#awaitsBatch = true;
    return isAfresh;
  }

  /** @param {import('../core/types.js').Batch} batch */
  add(batch) {
    const until = batch.until + this.#offsetMs;
    if (this.#awaitsBatch) this.#samples.liveFrom = until;
    this.#awaitsBatch = false;
    const isYoung = this.session !== null || until < 1000;
    this.extent = { from: this.extent?.from ?? (isYoung ? 0 : until), to: Math.max(until, this.extent?.to ?? 0) };
    this.series.push(...batch.added);
    this.messages.push(...batch.messages);
    for (const { name, ...columns } of batch.series) {
      const t = columns.t.map((time) => time + this.#offsetMs);
      if (!this.#resumed.has(name)) this.#addGap(name, t);
      this.#samples.addLive(name, { ...columns, t });
    }
    for (const event of batch.events) {
      const [start, end] = [event.start + this.#offsetMs, event.end + this.#offsetMs];
      if (event.kind === 'marker') this.mark({ t: start, text: event.name });
      else this.events.push({ ...event, start, end });
    }
    this.events.splice(0, this.events.length - MOST_EVENTS);
  }

  /**
   * Nothing is known of the time before a series' first point after a break.
   * @param {string} name
   * @param {number[]} t
   */
  #addGap(name, [first, second]) {
    const length = second === undefined ? (this.settings.interval_ms ?? 0) : second - first;
    this.#samples.addLive(name, { t: [first - length], value: [null], min: [null], max: [null] });
    this.#resumed.add(name);
  }

  /** @param {import('../core/types.js').Marker} marker One that is known already is left out. */
  mark({ t, text }) {
    if (this.markers.some((known) => known.text === text && Math.abs(known.t - t) < 0.01)) return;
    this.markers = [...this.markers.slice(1 - MOST_EVENTS), { t, text }];
  }
}
