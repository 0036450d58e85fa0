// A summary's series, threads and spans as tables.
import { digits, formatCount, formatDuration, formatValue, NOT_MEASURED, scaleFor, valueUnit } from '../core/format.js';
import { byRank, groupBy } from '../timeline/layout.js';
import { foldedTable, h, table } from '../ui/dom.js';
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

const MOST_THREAD_COLUMNS = 4;

/** @param {Statistics} series Whether the samples that the range cuts could move its total by more than 1%. */
const isUncertain = ({ total, total_low: low, total_high: high }) =>
  total != null && low != null && high != null && high - low > 0.01 * Math.abs(total);

/** @param {Statistics} series */
function totalView(series) {
  const { total, total_low: low, total_high: high, unit } = series;
  const bounds = `${formatValue(low, unit)} to ${formatValue(high, unit)}`;
  return [
    h('span', { title: `${formatCount(total)} ${unit}` }, formatValue(total, unit)),
    isUncertain(series) && h('div', { class: 'muted bounds' }, bounds),
  ];
}

/**
 * Leaves out the columns that would say nothing. A row has one prefix, so that its figures compare at a glance.
 * @param {Statistics[]} series
 */
export function summaryTable(series) {
  const figures = FIGURES.filter(([key]) => series.some((one) => one[key] !== undefined));
  const hasTotals = series.some(({ total }) => total != null);
  const headings = ['Series', ...figures.map(([, heading]) => `>${heading}`)];
  if (hasTotals) headings.push('>Total');
  const rows = [...series].sort(byRank).map((one) => {
    const { name, part, label, reason, total, coverage, estimated } = one;
    const { factor, suffix } = scaleFor(one.mean || one.max || 0, valueUnit(one));
    const counted = coverage != null && coverage < 1 && `counted for ${formatValue(coverage * 100, '%')}`;
    const facts = [part && label, suffix, estimated && 'estimated', counted].filter(Boolean).join(', ');
    const note = one.mean === null && total == null ? (reason ?? 'not measured') : facts;
    const numbers = figures.map(([key]) => (one[key] == null ? NOT_MEASURED : digits(one[key] / factor)));
    const title = [name, ' ', h('span', { class: 'muted' }, note)];
    return [title, ...numbers, ...(hasTotals ? [total != null && totalView(one)] : [])];
  });
  const message =
    'The range cuts samples, whose counts are shared out by time. Under a total is how far that could move it';
  return h(
    'div',
    { class: hasTotals ? 'stack with-totals' : 'stack' },
    table('Statistics', headings, rows),
    series.some(isUncertain) && notice({ message }),
  );
}

/**
 * A row for each thread, the busiest first, and a last one for what they leave. Null if threads were not counted.
 * @param {Statistics[]} series
 */
export function threadTable(series) {
  const ofThreads = series.filter(({ part_family: family }) => family === 'tid');
  const isTime = (/** @type {Statistics} */ { total, unit }) => Number(total != null && unit === 'ns');
  const columns = [...groupBy(ofThreads, ({ counter }) => counter).values()]
    .map(([first]) => first)
    .sort((a, b) => isTime(b) - isTime(a) || byRank(a, b))
    .slice(0, MOST_THREAD_COLUMNS);
  if (columns.length === 0) return null;
  const threads = [...groupBy(ofThreads, ({ part }) => part ?? '').values()].map((own) => {
    const cells = columns.map(({ counter }) => own.find((one) => one.counter === counter));
    return { ...own[0], cells, weight: own[0].remainder ? -Infinity : (cells[0]?.total ?? cells[0]?.mean ?? -1) };
  });
  const cell = (/** @type {Statistics | undefined} */ one) =>
    one?.total != null ? totalView(one) : formatValue(one?.mean, one ? valueUnit(one) : '');
  const rows = threads
    .sort((a, b) => b.weight - a.weight)
    .map(({ label, part, remainder, cells }) => [
      [label, ' ', !remainder && h('span', { class: 'muted' }, part)],
      ...cells.map(cell),
    ]);
  return table('Threads', ['Thread', ...columns.map(({ counter }) => `>${counter}`)], rows);
}

/**
 * Where each thread's time went, and who had the CPUs.
 * @param {import('../core/types.js').Summary} summary
 * @returns {[string, HTMLElement][]} Those that there are, with their titles.
 */
export function timeTables({ threads = [], processes = [], threads_omitted, processes_omitted }) {
  const named = (/** @type {string} */ name, /** @type {string | number | null} */ note) => [
    name,
    ' ',
    h('span', { class: 'muted' }, note),
  ];
  const ofThreads = threads.map((one) => [
    named(one.name, one.estimated ? `${one.tid}, waits estimated` : one.tid),
    ...[one.running_ms, one.runnable_ms, one.blocked_ms].map(formatDuration),
  ]);
  const ofProcesses = processes.map(({ name, pid, target, cpu_ms: ms }) => [
    named(name, target ? `${pid}, target` : pid),
    formatDuration(ms),
  ]);
  /** @type {[string, string[], import('../ui/dom.js').Child[][], number | undefined][]} */
  const all = [
    ['Threads by state', ['Thread', '>Running', '>Waiting for a CPU', '>Blocked'], ofThreads, threads_omitted],
    ['Processes', ['Process', '>CPU time'], ofProcesses, processes_omitted],
  ];
  return all
    .filter(([, , rows]) => rows.length > 0)
    .map(([title, headings, rows, omitted]) => [
      title,
      h(
        'div',
        {},
        foldedTable(title, headings, rows),
        Boolean(omitted) && notice({ message: `${formatCount(omitted)} less busy are left out` }),
      ),
    ]);
}

/**
 * Spans and kernels summed by name, with the counters that fell in them.
 * @param {import('../core/types.js').Summary} summary
 * @param {number} [columnsInTable] Further columns go into further tables, since paper does not scroll.
 */
export function spanTable({ spans, spans_omitted: omitted, series }, columnsInTable = Infinity) {
  const summed = new Set(spans.flatMap((span) => span.series.map(({ name }) => name)));
  const columns = series.filter(({ name, part }) => summed.has(name) && !part && name !== 'wall.time').sort(byRank);
  const hasOwnFigures = spans.some((span) => span.series.some((sum) => sum.own_thread));
  const whose = hasOwnFigures
    ? 'of its own thread, or with * of the whole process or machine in that time'
    : 'of the whole process or machine in that time, whichever thread did the work';
  const rows = spans.map((span) => {
    const counters = columns.map((column) => {
      const sum = span.series.find(({ name }) => name === column.name);
      const scope = hasOwnFigures && !sum?.own_thread && h('span', { class: 'muted' }, ' *');
      if (sum?.total == null) return [formatValue(sum?.mean, valueUnit(column)), sum?.mean != null && scope];
      // The total covers only the spans' time that lies in the range and was measured.
      const spansCounted = (span.cut > 0 ? span.total_ms / span.mean_ms : span.count) * (sum.counted ?? 1);
      const title = `${formatValue(sum.total, sum.unit)} in ${digits(spansCounted)} of them`;
      return [h('span', { title }, formatValue(sum.total / spansCounted, sum.unit)), scope];
    });
    const flag = span.too_short && h('span', { class: 'badge', title: span.reason }, 'too short to tell');
    const count = [formatCount(span.count), span.cut > 0 && h('span', { class: 'muted' }, ` (${span.cut} cut)`)];
    const times = [span.total_ms, span.mean_ms, span.min_ms, span.max_ms].map(formatDuration);
    return [[span.name, ' ', flag], span.kind, count, ...times, ...counters];
  });
  const counterHeadings = columns.map(({ name }) => `>${name}`);
  const headings = ['Name', 'Kind', '>Count', '>Total', '>Mean', '>Min', '>Max', ...counterHeadings];
  const tables = [];
  for (let first = 1; first < headings.length; first += columnsInTable) {
    /** @type {<T>(cells: T[]) => T[]} */
    const some = (cells) => [cells[0], ...cells.slice(first, first + columnsInTable)];
    tables.push(
      table(first === 1 ? 'Spans and kernels' : `Spans’ counters ${tables.length}`, some(headings), rows.map(some)),
    );
  }
  const reason = spans.find((span) => span.too_short)?.reason;
  return h(
    'div',
    { class: 'stack spans' },
    tables,
    columns.length > 0 && notice({ message: `A counter’s column is its mean for one span or kernel, ${whose}` }),
    spans.some(({ cut }) => cut > 0) &&
      notice({
        message: 'Of a span that the range cuts, the total has the part inside, and the other times its whole length',
      }),
    reason && notice({ message: reason }),
    omitted > 0 && notice({ message: `${formatCount(omitted)} more are left out` }),
  );
}
