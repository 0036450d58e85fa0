// The figures of a range that was only watched, worked out from the points that were drawn.
import { indexAt, statistics } from '../charts/columns.js';

const WORST_FRAMES = 10;
const NO_DIAGNOSIS = {
  message:
    'Nothing is being recorded, so these are figures of the points drawn, and a ratio’s mean is a mean of ratios',
  hint: 'press Record for a diagnosis, percentiles and exact totals',
};

/**
 * @param {import('../core/types.js').Series[]} series
 * @param {(name: string) => import('../core/types.js').Columns} columnsOf
 * @param {import('../core/types.js').Range} range
 */
export function unrecordedDetails(series, columnsOf, range) {
  const { t, value } = columnsOf('frame.time');
  const first = indexAt(t, range.from);
  const histogram = value
    .slice(first, indexAt(t, range.to))
    .flatMap((ms, at) => (ms === null ? [] : [{ ms, count: 1, start: t[first + at] - ms, end: t[first + at] }]));
  const worst = [...histogram].sort((a, b) => b.ms - a.ms).slice(0, WORST_FRAMES);
  /** @type {import('../core/types.js').Summary} */
  const summary = {
    series: series
      .filter(({ role }) => role !== 'input')
      .map((one) => ({ ...one, ...statistics(columnsOf(one.name), range) })),
    frames: histogram.length > 0 ? { count: histogram.length, histogram, worst } : null,
    spans: [],
    spans_omitted: 0,
  };
  return { summary, diagnosis: NO_DIAGNOSIS };
}

/**
 * A series' mean over its last second, which is steadier to read than its last sample. Null once it has been
 * silent for longer than `patienceMs`.
 * @param {import('../core/types.js').Columns} columns
 * @param {number} now
 * @param {number} patienceMs
 */
export function currentValue(columns, now, patienceMs) {
  const to = columns.t.at(-1) ?? -Infinity;
  return now - to > patienceMs ? null : statistics(columns, { from: to - 1000, to }).mean;
}
