// What has come over the live WebSocket, on one time axis that outlasts reconnections and changes of settings.
import { summarise } from '../charts/lanes.js';
import { formulasFor } from '../core/formulas.js';

/** The server merges the points of streams faster than this into steps of THINNED_STEP_MS. */
const THINNED_BELOW_MS = 4;
const THINNED_STEP_MS = 20;
const MOST_EVENTS = 4000;
const CLOCK_READINGS = 8;

export class LiveFeed {
  /** @type {number | null} The session being recorded. */
  session = null;
  /** @type {import('../core/types.js').Settings} */
  settings = {};
  /** @type {import('../core/types.js').Series[]} */
  series = [];
  /** @type {import('../core/types.js').Message[]} */
  messages = [];
  /** @type {import('../core/types.js').TimedEvent[]} Spans and kernels. */
  events = [];
  /** @type {import('../core/types.js').RecordSummary[]} */
  summaries = [];
  /** @type {import('../core/types.js').Thread[]} */
  threads = [];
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
  /** @type {number[]} The latest readings of how far the time axis is ahead of this page's clock. */
  #leads = [];
  /** @type {Map<string, string>} For each series that has points, the formulas that they came from. */
  #definitions = new Map();

  /** @param {import('../timeline/samples.js').Samples} samples */
  constructor(samples) {
    this.#samples = samples;
  }

  /**
   * @param {import('../core/types.js').Feed} feed
   * @returns {boolean} Whether the time axis starts afresh.
   */
  start({ started_at: startedAt, now, session, settings, series, messages, simulated }) {
    const identity = JSON.stringify([session, session && startedAt, settings.target, settings.no_inherit, simulated]);
    const isAfresh = identity !== this.#identity;
    if (isAfresh) {
      Object.assign(this, { events: [], summaries: [], extent: null });
      this.#leads = [];
      this.#samples.clear();
      this.#identity = identity;
      this.#originMs = Date.parse(startedAt);
    }
    Object.assign(this, { session, settings, series, messages });
    this.#offsetMs = Date.parse(startedAt) - this.#originMs;
    this.#readClock(now + this.#offsetMs);
    this.#forgetRedefined();
    this.#samples.liveStep = (settings.interval_ms ?? Infinity) < THINNED_BELOW_MS ? THINNED_STEP_MS : 0;
    this.#resumed.clear();
    this.#awaitsBatch = true;
    return isAfresh;
  }

  /** A formula's old points are not its own once it, or one that it uses, has changed. */
  #forgetRedefined() {
    const formulas = this.series.flatMap(({ name, formula, part }) => (formula && !part ? `${name}=${formula}` : []));
    for (const { name } of this.series) {
      const definition = formulasFor([name], formulas).sort().join();
      if (definition !== (this.#definitions.get(name) ?? definition)) this.#samples.forget(name);
      this.#definitions.set(name, definition);
    }
  }

  /** @param {number} t When the server sent the message that has just come. */
  #readClock(t) {
    this.#leads = [...this.#leads.slice(1 - CLOCK_READINGS), t - performance.now()];
  }

  /** The present on the time axis, with or without a connection. It goes by the message that came fastest. */
  get now() {
    return this.#leads.length > 0 ? Math.max(...this.#leads) + performance.now() : 0;
  }

  /**
   * @param {import('../core/types.js').Batch} batch
   * @returns {import('../core/types.js').Marker[]} The markers in it.
   */
  add(batch) {
    const until = batch.until + this.#offsetMs;
    this.#readClock(until);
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
    /** @type {<T extends { start: number, end: number }>(record: T) => T} */
    const shifted = (record) => ({ ...record, start: record.start + this.#offsetMs, end: record.end + this.#offsetMs });
    const events = batch.events.map(shifted);
    // A batch's summaries hold all of its records, the listed ones too.
    if (batch.summaries.length === 0) this.events.push(...events.filter(({ kind }) => kind !== 'marker'));
    this.threads = [...new Map([...this.threads, ...batch.threads].map((one) => [one.tid, one])).values()];
    this.summaries = [...this.summaries, ...batch.summaries.map(shifted)].slice(-MOST_EVENTS);
    if (this.events.length > MOST_EVENTS)
      this.summaries.push(...summarise(this.events.splice(0, this.events.length - MOST_EVENTS / 2)));
    return events
      .filter(({ kind }) => kind === 'marker')
      .map(({ start, name, marker_kind: kind }) => ({ t: start, text: name, kind }));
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
}
