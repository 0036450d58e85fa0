// Laying runs over each other on one time axis, and the figures of a comparison's table.

/**
 * @typedef {import('../core/types.js').Columns} Columns
 * @typedef {import('../core/types.js').Range} Range
 * @typedef {'base' | 'new'} SideName
 * @typedef {{ label: string, sessions: (Range & { id: number, name: string })[] }} Side
 *
 * @typedef {{ name: string, kind: string, unit: string, formula?: string, base: number, new: number,
 *   change_percent: number | null, low: number | null, high: number | null, verdict: string,
 *   base_runs: (number | null)[], new_runs: (number | null)[] }} Change
 *
 * @typedef {{ result: string, rules: { rule: string, scene: string | null, result: string, reason: string }[] }} Gate
 *
 * @typedef {Record<SideName, Side> & Record<'only_base' | 'only_new' | 'not_measured' | 'warnings', string[]> &
 *   Record<'span' | 'from' | 'to' | 'scene' | 'method', string | null> & { per: string, simulated: boolean,
 *   series: Change[], scenes: { name: string, series: Change[] }[], gate?: Gate }} Comparison
 */

export const SIDES = /** @type {const} */ (['base', 'new']);

/** @param {Change} change */
export const isClear = ({ verdict }) => verdict === 'higher' || verdict === 'lower';

/** @param {number} percent */
export function formatPercent(percent) {
  const digits = Math.abs(percent).toFixed(Math.abs(percent) >= 99.95 ? 0 : 1);
  return `${Number(digits) === 0 ? '' : percent < 0 ? '−' : '+'}${digits}%`;
}

/**
 * How to ask for a series: a user's formula goes by its definition, since it may not have been recorded.
 * @param {Change} change
 */
export const itemOf = ({ name, formula }) => (formula && !name.includes('@') ? `${name.slice(5)}=${formula}` : name);

/**
 * A run's points with times counted from its own start, and no value outside its range.
 * @param {Columns} columns
 * @param {Range} run
 * @returns {Columns}
 */
export function aligned({ t, value, min, max }, { from, to }) {
  const last = t.findIndex((time) => time >= to);
  const kept = last < 0 ? t.length : last + 1;
  const times = t.slice(0, kept).map((time) => Math.min(time, to) - from);
  const inside = (/** @type {(number | null)[]} */ column) => times.map((time, at) => (time > 0 ? column[at] : null));
  return { t: times, value: inside(value), min: inside(min), max: inside(max) };
}

/**
 * The time-weighted mean in each step; null where nothing was measured.
 * @param {Columns} columns
 * @param {number[]} edges Ascending; one more than there are steps.
 */
function meansBetween({ t, value }, edges) {
  let first = 1;
  return edges.slice(1).map((end, step) => {
    while (first < t.length && t[first] <= edges[step]) first++;
    let [sum, time] = [0, 0];
    for (let point = first; point < t.length && t[point - 1] < end; point++) {
      const overlap = value[point] === null ? 0 : Math.min(end, t[point]) - Math.max(edges[step], t[point - 1]);
      sum += (value[point] ?? 0) * overlap;
      time += overlap;
    }
    return time > 0 ? sum / time : null;
  });
}

/**
 * Several runs as one line: their mean, in a band from the lowest run to the highest. One run keeps its own peaks.
 * @param {Columns[]} runs
 * @param {Range} view
 * @param {number} steps
 * @returns {Columns}
 */
export function meanOfRuns(runs, { from, to }, steps) {
  if (runs.length === 1) return runs[0];
  const t = Array.from({ length: steps + 1 }, (_, edge) => from + ((to - from) * edge) / steps);
  const means = runs.map((run) => meansBetween(run, t));
  const across = t.map((_, edge) => means.flatMap((run) => run[edge - 1] ?? []));
  /** @param {(values: number[]) => number} figure */
  const column = (figure) => across.map((values) => (values.length > 0 ? figure(values) : null));
  return {
    t,
    value: column((values) => values.reduce((sum, value) => sum + value) / values.length),
    min: column((values) => Math.min(...values)),
    max: column((values) => Math.max(...values)),
  };
}
