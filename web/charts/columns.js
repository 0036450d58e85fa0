// Arithmetic on a series' points. A point covers the time since the point before; a null value is a gap.

/** @typedef {import('../core/types.js').Columns} Columns */
/** @typedef {import('../core/types.js').Range} Range */

const KEYS = /** @type {const} */ (['t', 'value', 'min', 'max']);

/** @returns {Columns} */
export const noColumns = () => ({ t: [], value: [], min: [], max: [] });

/**
 * The index of the first time at or after `t`, which is the point that covers it.
 * @param {number[]} times
 * @param {number} t
 */
export function indexAt(times, t) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < t) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Columns} columns
 * @param {number} first
 * @param {number} [end]
 * @returns {Columns}
 */
export function slice({ t, value, min, max }, first, end) {
  return {
    t: t.slice(first, end),
    value: value.slice(first, end),
    min: min.slice(first, end),
    max: max.slice(first, end),
  };
}

/**
 * The points that touch a range, and the one before, which says where the first begins.
 * @param {Columns} columns
 * @param {Range} range
 */
export const within = (columns, { from, to }) =>
  slice(columns, Math.max(0, indexAt(columns.t, from) - 1), indexAt(columns.t, to) + 1);

/**
 * Adds those of `more` that are later than the last point.
 * @param {Columns} columns
 * @param {Columns} more
 */
export function append(columns, more) {
  const last = columns.t.at(-1) ?? -Infinity;
  for (let index = 0; index < more.t.length; index++)
    if (more.t[index] > last) for (const key of KEYS) columns[key].push(/** @type {number} */ (more[key][index]));
  return columns;
}

/**
 * `columns` with `patch` in place of the points that it spans.
 * @param {Columns} columns
 * @param {Columns} patch
 */
export function overlay(columns, patch) {
  if (patch.t.length === 0) return columns;
  return append(append(slice(columns, 0, indexAt(columns.t, patch.t[0])), patch), columns);
}

/**
 * Merges the points within each `stepMs`, keeping peaks in min and max. The steps are counted from time 0, so
 * that a scrolling chart does not shimmer. A gap survives once it is as long as a step.
 * @param {Columns} columns
 * @param {number} stepMs
 */
export function thin({ t, value, min, max }, stepMs) {
  const out = noColumns();
  let [sum, weight, low, high] = [0, 0, Infinity, -Infinity];
  const isWideGap = (/** @type {number} */ index) => value[index] === null && t[index] - t[index - 1] >= stepMs;
  for (let index = 0; index < t.length; index++) {
    const point = value[index];
    if (point !== null) {
      const length = index > 0 ? t[index] - t[index - 1] || 1e-9 : 1e-9;
      sum += point * length;
      weight += length;
      low = Math.min(low, min[index] ?? point);
      high = Math.max(high, max[index] ?? point);
    }
    const sameStep = Math.ceil(t[index + 1] / stepMs) === Math.ceil(t[index] / stepMs);
    if (sameStep && index > 0 && !isWideGap(index)) continue;
    out.t.push(t[index]);
    out.value.push(weight > 0 ? Math.min(high, Math.max(low, sum / weight)) : null);
    out.min.push(weight > 0 ? low : null);
    out.max.push(weight > 0 ? high : null);
    [sum, weight, low, high] = [0, 0, Infinity, -Infinity];
  }
  return out;
}

/**
 * The time-weighted mean and the extremes within a range, or nulls if nothing was measured there.
 * @param {Columns} columns
 * @param {Range} range
 */
export function statistics({ t, value, min, max }, { from, to }) {
  let [sum, weight, low, high] = [0, 0, Infinity, -Infinity];
  for (let index = indexAt(t, from); index < t.length; index++) {
    const start = Math.max(from, t[index - 1] ?? 2 * t[0] - (t[1] ?? t[0] + 1));
    if (start >= to) break;
    const [point, length] = [value[index], Math.min(to, t[index]) - start];
    if (point === null || length <= 0) continue;
    sum += point * length;
    weight += length;
    low = Math.min(low, min[index] ?? point);
    high = Math.max(high, max[index] ?? point);
  }
  return weight > 0 ? { mean: sum / weight, min: low, max: high } : { mean: null, min: null, max: null };
}

/**
 * A row for each point but the first, which only says where the next begins. Names are quoted and kept from being read as spreadsheet formulas.
 * @param {(Columns & { name: string })[]} series
 * @param {string} unit
 * @param {boolean} simulated
 */
export function toCsv(series, unit, simulated) {
  const quote = (/** @type {string} */ text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const rows = series.flatMap(({ name, t, value, min, max }) =>
    t.map((time, at) => [quote(name), time, value[at], min[at], max[at], quote(unit), simulated].join()).slice(1),
  );
  return ['series,t_ms,value,min,max,unit,simulated', ...rows, ''].join('\r\n');
}
