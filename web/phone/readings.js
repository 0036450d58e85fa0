// The few numbers that the phone shows, from the live feed.
import { append, noColumns, statistics, within } from '../charts/columns.js';
import { valueUnit } from '../core/format.js';

/** Frames and heat arrive this late at most. A point older than that and two intervals is no longer the present. */
const LATE_MS = 3000;
const WINDOW_MS = 1000;
const MOST_SHOWN = 6;

/** @type {{ name: string, title: string, worst?: boolean }[]} The first few that the feed has are shown. */
const WANTED = [
  { name: 'frame.fps', title: 'Frames' },
  { name: 'frame.time', title: 'Worst frame', worst: true },
  { name: 'gpu.util', title: 'GPU' },
  { name: 'app.busiest_thread', title: 'Busiest thread' },
  { name: 'sys.temp', title: 'Heat' },
  { name: 'sys.power', title: 'Power' },
  { name: 'sys.cpu_util', title: 'CPU' },
  { name: 'gpu.bandwidth', title: 'GPU memory' },
  { name: 'sys.cpu_freq', title: 'CPU clock' },
  { name: 'sys.mem_used', title: 'Memory' },
];

export class Readings {
  isThrottled = false;
  #series;
  #until = 0;
  #freshMs;
  #history = new Map(WANTED.map(({ name }) => [name, noColumns()]));

  /**
   * @param {import('../core/types.js').Series[]} series
   * @param {number} intervalMs
   */
  constructor(series, intervalMs) {
    this.#freshMs = LATE_MS + 2 * intervalMs;
    this.#series = [...series];
  }

  /** @param {import('../core/types.js').Batch} batch */
  add({ until, added, series, events }) {
    this.#until = until;
    this.#series.push(...added);
    for (const { name, ...more } of series) {
      const known = this.#history.get(name);
      if (!known) continue;
      append(known, more);
      this.#history.set(name, within(known, { from: until - this.#freshMs - WINDOW_MS, to: Infinity }));
    }
    for (const { marker_kind: kind } of events)
      if (kind === 'throttling_began' || kind === 'throttling_ended') this.isThrottled = kind === 'throttling_began';
  }

  /** Each over the last second that its series has. */
  current() {
    const found = WANTED.flatMap(({ name, title, worst }) => {
      const series = this.#series.find((one) => one.name === name && one.role !== 'input');
      const columns = this.#history.get(name) ?? noColumns();
      const to = columns.t.at(-1) ?? -Infinity;
      const { mean, max } = statistics(columns, { from: to - WINDOW_MS, to });
      const value = to < this.#until - this.#freshMs ? null : worst ? max : mean;
      return series
        ? [{ name, title: series.estimated ? `${title}, estimated` : title, value, unit: valueUnit(series) }]
        : [];
    });
    return found.slice(0, MOST_SHOWN);
  }
}
