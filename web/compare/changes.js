// The table of changes, each with its interval and its runs drawn small.
import { formatValue, NOT_MEASURED } from '../core/format.js';
import { foldedTable, h } from '../ui/dom.js';
import { sentence } from '../ui/notices.js';
import { formatPercent, isClear, SIDES } from './overlay.js';

/** @typedef {import('./overlay.js').Change} Change */

const FIRST_ROWS = 12;
const MOST_FIRST_ROWS = 40;
/** @type {Record<string, string>} */
const ARROWS = { higher: '▲ ', lower: '▼ ' };

/**
 * @param {string} className
 * @param {number} share Of the drawing's width, from its left.
 * @param {number} [width]
 */
function mark(className, share, width) {
  const element = h('i', { class: className });
  element.style.left = `${100 * share}%`;
  if (width !== undefined) element.style.width = `${100 * width}%`;
  return element;
}

/**
 * @param {Change} change
 * @param {number} reach The percentage at the drawing's edges.
 */
function intervalView({ change_percent: percent, low, high }, reach) {
  if (percent === null || low === null || high === null) return NOT_MEASURED;
  const place = (/** @type {number} */ value) => 0.5 + Math.max(-0.5, Math.min(0.5, value / reach / 2));
  const marks = [
    mark('zero', 0.5),
    mark('bar', place(low), place(high) - place(low)),
    mark(percent > reach ? 'dot over' : percent < -reach ? 'dot under' : 'dot', place(percent)),
  ];
  return h(
    'span',
    { class: 'interval' },
    `${formatPercent(low)} to ${formatPercent(high)}`,
    h('span', { class: 'strip' }, marks),
  );
}

/** @param {Change} change */
function runsView(change) {
  const runs = SIDES.map((side) => change[`${side}_runs`].filter((value) => value !== null));
  const [low, high] = [Math.min(...runs.flat()), Math.max(...runs.flat())];
  const dots = SIDES.flatMap((side, index) =>
    runs[index].map((value) => mark(`dot ${side}`, high > low ? (value - low) / (high - low) : 0.5)),
  );
  const words = SIDES.map(
    (side, index) => `${side}: ${runs[index].map((value) => formatValue(value, change.unit)).join(', ')}`,
  );
  return h('span', { class: 'strip runs', role: 'img', 'aria-label': words.join('; '), title: words.join('\n') }, dots);
}

/** @param {Change} change */
const remarksOf = ({ reason, center, outliers = [] }) =>
  [
    reason && sentence(reason),
    center === 'median' && 'Medians of the runs',
    outliers.length > 0 && `Left out as outliers: session ${outliers.join(', ')}`,
  ].filter(Boolean);

/**
 * The changes that matter come first, and the rest on request.
 * @param {string} label
 * @param {Change[]} changes
 * @param {(change: Change) => import('../ui/dom.js').Child} [nameView]
 */
export function changesView(label, changes, nameView = ({ name }) => name, heading = 'Series') {
  if (changes.length === 0) return h('p', { class: 'muted' }, 'The sides have no series in common.');
  const clear = changes.filter(isClear);
  const hasIntervals = changes.some(({ low }) => low !== null);
  const ends = [...clear.flatMap(({ low, high }) => [low, high]), ...changes.map((one) => one.change_percent)];
  const reach =
    1.2 *
    Math.min(
      100,
      ends.reduce((/** @type {number} */ most, end) => Math.max(most, Math.abs(end ?? 0)), 10),
    );
  /** @param {Change} change */
  const row = (change) => [
    nameView(change),
    h(
      'span',
      { class: isClear(change) && 'clear' },
      change.change_percent === null ? 'from 0' : formatPercent(change.change_percent),
    ),
    [
      h('span', { class: isClear(change) ? 'badge clear' : 'muted' }, ARROWS[change.verdict], change.verdict),
      remarksOf(change).map((remark) => h('p', { class: 'notice quiet' }, remark)),
    ],
    formatValue(change.base, change.unit),
    formatValue(change.new, change.unit),
    ...(hasIntervals ? [intervalView(change, reach), runsView(change)] : []),
  ];
  const headings = [heading, '>Change', 'Verdict', '>Base', '>New', ...(hasIntervals ? ['>95% interval', 'Runs'] : [])];
  const first = Math.min(MOST_FIRST_ROWS, Math.max(FIRST_ROWS, clear.length));
  return h('div', { class: 'changes' }, foldedTable(label, headings, changes.map(row), first));
}
