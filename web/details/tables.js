// A summary's series and spans as tables.
import { digits, formatCount, formatDuration, formatValue, NOT_MEASURED, scaleFor, valueUnit } from '../core/format.js';
import { rankOf } from '../timeline/subjects.js';
import { h, table } from '../ui/dom.js';
import { notice } from '../ui/notices.js';

/** @typedef {import('../core/types.js').Statistics} Statistics */

const FIGURES = /** @type {const} */ ([
  ['mean', 'Mean'],
  ['min', 'Min'],
  ['p50', 'Median'],
  ['p95', 'p95'],
  ['p99', 'p99'],
  ['max', 'Max'],
]);

/**
 * Leaves out the columns that would say nothing. A row has one prefix, so that its figures compare at a glance.
 * @param {Statistics[]} series
 */
export function summaryTable(series) {
  const figures = FIGURES.filter(([key]) => series.some((one) => one[key] !== undefined));
  const hasTotals = series.some(({ total }) => total != null);
  const hasCoverage = series.some(({ coverage }) => coverage != null && coverage < 1);
  const headings = ['Series', ...figures.map(([, heading]) => `>${heading}`)];
  if (hasTotals) headings.push('>Total');
  if (hasCoverage) headings.push('>Counted for');
  const rows = [...series]
    .sort((a, b) => rankOf(a.name) - rankOf(b.name))
    .map((one) => {
      const { name, label, reason, total, unit, coverage } = one;
      const { factor, suffix } = scaleFor(one.mean || one.max || 0, valueUnit(one));
      const note =
        one.mean === null
          ? (reason ?? 'not measured')
          : [name.includes('@') && label, suffix].filter(Boolean).join(', ');
      const numbers = figures.map(([key]) => (one[key] == null ? NOT_MEASURED : digits(one[key] / factor)));
      /** @type {import('../ui/dom.js').Child[]} */
      const cells = [[name, ' ', h('span', { class: 'muted' }, note)], ...numbers];
      if (hasTotals)
        cells.push(total != null && h('span', { title: `${formatCount(total)} ${unit}` }, formatValue(total, unit)));
      if (hasCoverage) cells.push(formatValue(coverage == null ? null : coverage * 100, '%'));
      return cells;
    });
  return table('Statistics', headings, rows);
}

/**
 * Spans and kernels summed by name, with the counters that fell in them.
 * @param {import('../core/types.js').Summary} summary
 */
export function spanTable({ spans, spans_omitted: omitted, series }) {
  const columns = [...new Set(spans.flatMap((span) => span.series.map(({ name }) => name)))]
    .filter((name) => !name.includes('@') && name !== 'wall.time')
    .sort((a, b) => rankOf(a) - rankOf(b));
  const rows = spans.map((span) => {
    const counters = columns.map((name) => {
      const sum = span.series.find((one) => one.name === name);
      if (sum?.total != null)
        return h(
          'span',
          { title: `${formatValue(sum.total, sum.unit)} in all` },
          formatValue(sum.total / span.count, sum.unit),
        );
      return formatValue(
        sum?.mean,
        valueUnit(series.find((one) => one.name === name) ?? { kind: '', unit: sum?.unit ?? '' }),
      );
    });
    const flag = span.too_short && h('span', { class: 'badge', title: span.reason }, 'too short to tell');
    const times = [span.total_ms, span.mean_ms, span.min_ms, span.max_ms].map(formatDuration);
    return [[span.name, ' ', flag], span.kind, formatCount(span.count), ...times, ...counters];
  });
  const headings = ['Name', 'Kind', '>Count', '>Total', '>Mean', '>Min', '>Max', ...columns.map((name) => `>${name}`)];
  const reason = spans.find((span) => span.too_short)?.reason;
  return h(
    'div',
    { class: 'stack spans' },
    table('Spans and kernels', headings, rows),
    columns.length > 0 && notice({ message: 'A counter’s column is its mean for one span or kernel' }),
    reason && notice({ message: reason }),
    omitted > 0 && notice({ message: `${formatCount(omitted)} more are left out` }),
  );
}
