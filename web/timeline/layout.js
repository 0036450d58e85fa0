// Turning a list of series into charts, and the user's arrangement of those.
import { valueUnit } from '../core/format.js';

/**
 * @typedef {import('../core/types.js').Series} Series
 * @typedef {{ name: string, label: string, color: number, dashed: boolean }} Line
 * @typedef {{ id: string, subject: string, title: string, unit: string, series: Series[], lines: Line[],
 *   isHeatMap: boolean }} ChartPlan
 * @typedef {{ order: string[], hidden: string[] }} Arrangement Of charts' ids.
 */

const MOST_LINES = 7;
const MOST_PARTS_AS_LINES = 4;
const MOST_TILES = 6;
const GPU_SUBJECTS = ['GPU', 'GPU in detail'];
/** @type {Record<string, string>} Parts that get a chart of their own however few they are. */
const PART_NAMES = { cpu: 'CPU', tid: 'thread' };

/** The headline tiles: the first few of these that there are. */
const HEADLINES = [
  ['frame.fps', 'Frame rate'],
  ['gpu.util', 'GPU'],
  ['sys.cpu_util', 'CPU'],
  ['gpu.bandwidth', 'GPU bandwidth'],
  ['sys.temp', 'Temperature'],
  ['sys.power', 'Power'],
  ['cpu.ipc', 'IPC'],
  ['app.cpu_util', 'App CPU'],
  ['app.rss', 'App memory'],
  ['sys.mem_used', 'Memory used'],
  ['cpu.context-switches', 'Context switches'],
  ['cpu.page-faults', 'Page faults'],
];

/** @param {string} name */
export const shortName = (name) => name.replace(/^\w+\./, '');
/** @param {Series} series */
const familyOf = (series) => series.part_family ?? 'part';
/** @type {(a: { rank: number }, b: { rank: number }) => number} */
export const byRank = (a, b) => a.rank - b.rank;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** @type {(series: Series, all: Series[]) => Series | undefined} The count that it gives for each frame. */
const perFrameSource = ({ per_frame_of: count }, all) => (count ? all.find(({ name }) => name === count) : undefined);

/** @type {(series: Series, all: Series[]) => string} A formula has no unit, but one per frame has its count's. */
const unitOf = (series, all) => (series.unit === '' && perFrameSource(series, all)?.unit) || valueUnit(series);

/** @param {string} name A count's. */
export const perFrameFormula = (name) => `${shortName(name).replace(/\W+/g, '_')}_per_frame={${name}}/frame.count`;

/**
 * Charts by subject, each of one unit, the tall heat maps last. Series with the role "input" are left out.
 * @param {Series[]} all
 * @returns {ChartPlan[]}
 */
export function defaultCharts(all) {
  const hasFps = all.some(({ name, role }) => name === 'frame.fps' && role !== 'input');
  const saysNothing = (/** @type {string} */ name) => name === 'wall.time' || (name === 'frame.count' && hasFps);
  const shown = all.filter(({ name, role }) => role !== 'input' && !saysNothing(name));
  const groups = groupBy(shown, (one) => (one.chart ? `${one.chart} ${unitOf(one, all)}` : one.counter));
  const charts = [...groups.values()]
    .sort((a, b) => byRank(a[0], b[0]))
    .flatMap((group) => chartsOf(group, group[0].chart ?? shortName(group[0].counter), unitOf(group[0], all)));
  const place = (/** @type {ChartPlan} */ { series, isHeatMap }) =>
    2 * Math.floor(series[0].rank / 1000) + Number(isHeatMap);
  charts.sort((a, b) => place(a) - place(b));
  for (const twins of groupBy(charts, ({ id }) => id).values())
    twins.slice(1).forEach((chart, index) => (chart.id += `-${index + 2}`));
  return charts;
}

/**
 * The totals, with their parts while those are few; other parts go into charts of their own.
 * @param {Series[]} group
 * @param {string} title
 * @param {string} unit
 */
function chartsOf(group, title, unit) {
  const isCoarse = (/** @type {Series} */ one) => !one.part || !Object.hasOwn(PART_NAMES, familyOf(one));
  const coarse = group.filter(isCoarse);
  const lines = coarse.filter((one) => !one.cap_of).length;
  const main = lines <= MOST_LINES ? coarse : coarse.filter((one) => !one.part);
  const inMain = new Set(main);
  const apart = groupBy(
    group.filter((one) => !inMain.has(one)),
    (one) => `${one.counter} ${familyOf(one)}`,
  );
  const isOneCounter = new Set([...apart.values()].map(([{ counter }]) => counter)).size === 1;
  /** @type {(series: Series[], name: string, isHeatMap: boolean) => ChartPlan} */
  const plan = (series, name, isHeatMap) => {
    const id = name.toLowerCase().replace(/\W+/g, '-');
    return { id, subject: series[0].subject, title: name, unit, series, lines: linesOf(series), isHeatMap };
  };
  const byPart = [...apart.values()].map((parts) => {
    const family = familyOf(parts[0]);
    const name = `${isOneCounter ? title : shortName(parts[0].counter)} by ${PART_NAMES[family] ?? family}`;
    parts.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    return plan(parts, name, parts.length > MOST_PARTS_AS_LINES);
  });
  return main.length > 0 ? [plan(main, title, false), ...byPart] : byPart;
}

/**
 * A clock's cap is dashed, in its clock's colour.
 * @param {Series[]} series
 * @returns {Line[]}
 */
function linesOf(series) {
  const uncapped = series.filter((one) => !one.cap_of);
  const isOneCounter = new Set(uncapped.map(({ counter }) => counter)).size <= 1;
  return series.map((one, index) => {
    const part = one.label && one.part_family === 'tid' ? `${one.label} ${one.part?.slice(3)}` : one.part;
    const counter = isOneCounter ? (part ? '' : one.name) : shortName(one.counter);
    const label = [counter, part, !counter && one.cap_of && 'cap'].filter(Boolean).join(' ');
    const color = uncapped.findIndex(({ name }) => name === (one.cap_of ?? one.name));
    return { name: one.name, label, color: color < 0 ? index : color, dashed: Boolean(one.cap_of) };
  });
}

/**
 * The charts that the arrangement names trade places among themselves; others keep theirs.
 * @param {ChartPlan[]} charts
 * @param {Arrangement} arrangement
 */
export function arrange(charts, { order, hidden }) {
  const placed = charts
    .filter(({ id }) => order.includes(id))
    .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const all = charts.map((chart) => (order.includes(chart.id) ? (placed.shift() ?? chart) : chart));
  return { shown: all.filter(({ id }) => !hidden.includes(id)), hidden: all.filter(({ id }) => hidden.includes(id)) };
}

/**
 * @param {string[]} ids The charts as they stand.
 * @param {string} id
 * @param {number} place
 */
export function moved(ids, id, place) {
  const others = ids.filter((other) => other !== id);
  return [...others.slice(0, place), id, ...others.slice(place)];
}

/** @param {Series[]} all */
export function headlines(all) {
  const found = HEADLINES.flatMap(([name, title]) => {
    const series = all.find((one) => one.name === name && one.role !== 'input');
    return series ? [{ name, title: series.estimated ? `${title}, estimated` : title, unit: valueUnit(series) }] : [];
  });
  return found.slice(0, MOST_TILES);
}

/**
 * The stretches between hwscope's own markers of throttling.
 * @param {import('../core/types.js').Marker[]} markers
 * @returns {import('../charts/axis.js').Marks}
 */
export function marksOf(markers) {
  const sorted = [...markers].sort((a, b) => a.t - b.t);
  /** @type {import('../core/types.js').Range[]} */
  const throttled = [];
  for (const { t, kind } of sorted) {
    const open = throttled.find(({ to }) => to === Infinity);
    if (kind === 'throttling_began' && !open) throttled.push({ from: t, to: Infinity });
    if (kind === 'throttling_ended' && open) open.to = t;
  }
  return { markers: sorted, throttled };
}

/**
 * The line that a chart should stay on the right side of, at a target frame rate.
 * @param {ChartPlan} chart
 * @param {number} fps
 * @param {number | undefined} gpuHz The GPU's top clock.
 * @param {Series[]} all
 */
export function budgetOf({ series: [first] }, fps, gpuHz, all) {
  if (first.budget) return first.budget === 'frame_rate' ? fps : 1000 / fps;
  const count = perFrameSource(first, all);
  return gpuHz && count?.unit === 'cycles' && GPU_SUBJECTS.includes(count.subject) ? gpuHz / fps : null;
}
