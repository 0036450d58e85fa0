// Laying runs over each other on one time axis, and the figures of a comparison's table.
import { append, within } from '../charts/columns.js';

/**
 * @typedef {import('../core/types.js').Columns} Columns
 * @typedef {import('../core/types.js').Range} Range
 * @typedef {'base' | 'new'} SideName
 * @typedef {Range & { id: number, name: string, stretches: Range[], markers: import('../core/types.js').Marker[],
 *   lost: import('../core/types.js').Loss }} Run `stretches` are what is compared of it: a scene can recur.
 * @typedef {{ label: string, sessions: Run[] }} Side
 *
 * @typedef {{ name: string, kind: string, unit: string, formula?: string, base: number, new: number,
 *   change_percent: number | null, low: number | null, high: number | null, verdict: string,
 *   statistic?: string | null, reason?: string | null, center?: string, outliers?: number[], estimated?: boolean, per_second?: boolean,
 *   base_runs: (number | null)[], new_runs: (number | null)[] }} Change
 *
 * @typedef {{ result: string, rules: { rule: string, scene: string | null, result: string, reason: string,
 *   runs_needed?: number | null }[] }} Gate
 *
 * @typedef {Record<SideName, Side> & Record<'only_base' | 'only_new' | 'not_measured' | 'warnings', string[]> &
 *   Record<'span' | 'from' | 'to' | 'scene' | 'method', string | null> & { per: string, simulated: boolean,
 *   series: Change[], scenes: { name: string, series: Change[] }[], gate?: Gate,
 *   functions?: (Change & { module: string })[] | null }} Comparison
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
 * The definitions of the user's formulas, which may not have been recorded.
 * @param {Comparison} comparison
 */
export const formulasOf = ({ series }) =>
  series.flatMap(({ name, formula, statistic }) =>
    formula && !statistic && !name.includes('@') ? `${name}=${formula}` : [],
  );

/**
 * A run's stretches laid end to end, from time 0. `shift` takes a time on that axis to the run's own.
 * @param {Range[]} stretches
 */
export function endToEnd(stretches) {
  let length = 0;
  return stretches.map(({ from, to }) => ({ from: length, shift: from - length, to: (length += to - from) }));
}

/**
 * The part of a run's own time that lies behind a view of its stretches.
 * @param {Range[]} stretches
 * @param {Range} view
 */
export function ownRange(stretches, view) {
  const pieces = endToEnd(stretches);
  const own = (/** @type {number} */ t) => t + (pieces.find(({ to }) => t <= to) ?? pieces[pieces.length - 1]).shift;
  return { from: own(view.from), to: own(view.to) };
}

/**
 * A run's points within its stretches, which are laid end to end. What lies between them is left out.
 * @param {Columns} columns
 * @param {Range[]} stretches
 * @returns {Columns}
 */
export function aligned(columns, stretches) {
  const gapUntil = (/** @type {number} */ t) => ({ t: [t], value: [null], min: [null], max: [null] });
  const out = gapUntil(0);
  for (const { from, to, shift } of endToEnd(stretches)) {
    const inside = within(columns, { from: from + shift, to: to + shift });
    const t = inside.t.map((time) => Math.min(time - shift, to));
    append(out, gapUntil(Math.max(from, t[0] ?? from)));
    append(out, { ...inside, t });
  }
  return out;
}

/**
 * Where a run's markers lie once its stretches are laid end to end.
 * @param {Run} run
 */
export const alignedMarkers = ({ stretches, markers }) =>
  endToEnd(stretches).flatMap(({ from, to, shift }) =>
    markers.map((marker) => ({ ...marker, t: marker.t - shift })).filter(({ t }) => t > from - 1e-6 && t < to - 1e-6),
  );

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
