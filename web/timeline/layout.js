// Turning a list of series into charts, and the user's arrangement of those.
import { valueUnit } from '../core/format.js';
import { HEADLINES, KNOWN_CHARTS, knownRowOf, rankOf, subjectOf, SUBJECTS } from './subjects.js';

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
/** @type {Record<string, string>} Parts that get a chart of their own however few they are. */
const PART_NAMES = { cpu: 'CPU', tid: 'thread' };

/** @param {string} name */
export const baseOf = (name) => name.split('@')[0];
/** @param {string} name */
export const shortName = (name) => name.replace(/^\w+\./, '');
/** @param {Series} series */
const partOf = ({ name }) => name.split('@')[1] ?? '';
/** @param {Series} series */
const familyOf = (series) => partOf(series).match(/^(cpu|tid|cluster|node|socket|gpu|core)\d+$/)?.[1] ?? 'part';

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

/**
 * A formula has no unit, but one that divides a count by the frames has that count's.
 * @param {Series} series
 * @param {Series[]} all
 */
function unitOf(series, all) {
  const count = series.unit === '' && series.formula?.match(/^\{?([^\s{}]+?)\}?\s*\/\s*frame\.count$/)?.[1];
  return (count && all.find(({ name }) => name === count)?.unit) || valueUnit(series);
}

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
  const rowOf = (/** @type {Series} */ { name }) => knownRowOf(name);
  const groups = groupBy(shown, (one) => (rowOf(one) < 0 ? baseOf(one.name) : `${rowOf(one)} ${unitOf(one, all)}`));
  const charts = [...groups.values()]
    .sort((a, b) => rankOf(a[0].name) - rankOf(b[0].name))
    .flatMap((group) => {
      const title = KNOWN_CHARTS[rowOf(group[0])]?.[1] ?? shortName(baseOf(group[0].name));
      return chartsOf(group, title, unitOf(group[0], all));
    });
  const place = (/** @type {ChartPlan} */ { subject, isHeatMap }) => 2 * SUBJECTS.indexOf(subject) + Number(isHeatMap);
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
  const isCoarse = (/** @type {Series} */ one) => !partOf(one) || !Object.hasOwn(PART_NAMES, familyOf(one));
  const coarse = group.filter(isCoarse);
  const lines = coarse.filter(({ name }) => !isCap(name)).length;
  const main = lines <= MOST_LINES ? coarse : coarse.filter((one) => !partOf(one));
  const inMain = new Set(main);
  const apart = groupBy(
    group.filter((one) => !inMain.has(one)),
    (one) => `${baseOf(one.name)} ${familyOf(one)}`,
  );
  const isOneCounter = new Set([...apart.values()].map(([{ name }]) => baseOf(name))).size === 1;
  /** @type {(series: Series[], name: string, isHeatMap: boolean) => ChartPlan} */
  const plan = (series, name, isHeatMap) => {
    const id = name.toLowerCase().replace(/\W+/g, '-');
    return { id, subject: subjectOf(series[0].name), title: name, unit, series, lines: linesOf(series), isHeatMap };
  };
  const byPart = [...apart.values()].map((parts) => {
    const family = familyOf(parts[0]);
    const name = `${isOneCounter ? title : shortName(baseOf(parts[0].name))} by ${PART_NAMES[family] ?? family}`;
    parts.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    return plan(parts, name, parts.length > MOST_PARTS_AS_LINES);
  });
  return main.length > 0 ? [plan(main, title, false), ...byPart] : byPart;
}

/** @param {string} name */
const isCap = (name) => baseOf(name).endsWith('_cap');

/**
 * A clock's cap is dashed, in its clock's colour.
 * @param {Series[]} series
 * @returns {Line[]}
 */
function linesOf(series) {
  const isOneCounter = new Set(series.map(({ name }) => baseOf(name).replace(/_cap$/, ''))).size === 1;
  const uncapped = series.filter(({ name }) => !isCap(name)).map(({ name }) => name);
  return series.map((one, index) => {
    const part = one.label && familyOf(one) === 'tid' ? `${one.label} ${partOf(one).slice(3)}` : partOf(one);
    const counter = isOneCounter ? (part ? '' : one.name) : shortName(baseOf(one.name));
    const label = [counter, part, !counter && isCap(one.name) && 'cap'].filter(Boolean).join(' ');
    const color = uncapped.indexOf(one.name.replace(/_cap(?=@|$)/, ''));
    return { name: one.name, label, color: color < 0 ? index : color, dashed: isCap(one.name) };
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
    return series ? [{ name, title, unit: valueUnit(series) }] : [];
  });
  return found.slice(0, MOST_TILES);
}

/**
 * The stretches between the markers "throttling began" and "throttling ended".
 * @param {import('../core/types.js').Marker[]} markers
 * @returns {import('../charts/axis.js').Marks}
 */
export function marksOf(markers) {
  const sorted = [...markers].sort((a, b) => a.t - b.t);
  /** @type {import('../core/types.js').Range[]} */
  const throttled = [];
  for (const { t, text } of sorted) {
    const open = throttled.find(({ to }) => to === Infinity);
    if (text.startsWith('throttling began') && !open) throttled.push({ from: t, to: Infinity });
    if (text.startsWith('throttling ended') && open) open.to = t;
  }
  return { markers: sorted, throttled };
}

/**
 * The line that a chart should stay on the right side of, at a target frame rate.
 * @param {ChartPlan} chart
 * @param {number} fps
 * @param {number | undefined} gpuHz The GPU's top clock.
 */
export function budgetOf({ series: [{ name, formula }] }, fps, gpuHz) {
  if (name === 'frame.fps') return fps;
  if (name === 'frame.time' || name === 'frame.cpu_time') return 1000 / fps;
  const isCyclesPerFrame = /^\{?gpu\.\w+Cy\}?\s*\/\s*frame\.count$/.test(formula ?? '');
  return isCyclesPerFrame && gpuHz ? gpuHz / fps : null;
}
