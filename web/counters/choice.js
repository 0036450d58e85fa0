// Searching a catalog of counters, and choosing from it. A choice is a list of counters, presets and NAME=FORMULA.
import { fold, formulaKey, isFormula } from '../core/formulas.js';

/**
 * @typedef {import('../core/types.js').Series & { available?: boolean, reason?: string | null,
 *   remedy?: string | null, presets?: string[] }} Counter
 * @typedef {{ counters: Counter[], presets: { name: string, description?: string }[] }} Catalog
 */

/** What people type, and the words that counters have for it. */
const EVERYDAY_WORDS = Object.entries({
  'frequency frequencies clock speed mhz ghz': 'freq',
  'temperature temperatures heat hot thermal celsius': 'temp thermal',
  'utilisation utilization usage load busy': 'util',
  'memory ram': 'mem rss',
  'framerate fps': 'fps',
  'watts battery consumption': 'power energy battery',
  'throttling throttled throttle': '_cap cooling thermal',
  'lag hitch hitches stutter stuttering': 'jank stutter',
  'processor cores': 'cpu',
  graphics: 'gpu',
  'traffic throughput': 'bandwidth',
  'misses missed': 'miss mpki',
}).map(([typed, meant]) => ({ typed: typed.split(' '), meant: meant.split(' ') }));

/** @param {string} word It may be unfinished. */
const formsOf = (word) => [
  word,
  ...EVERYDAY_WORDS.filter(({ typed }) =>
    typed.some((one) => one === word || (word.length > 3 && one.startsWith(word))),
  ).flatMap(({ meant }) => meant),
];

/**
 * Counters that hold every word, the best match first: by whole name, then within the name, the shortest first.
 * @param {Counter[]} counters
 * @param {string} query
 */
export function search(counters, query) {
  const words = (fold(query).match(/[^\s,]+/g) ?? []).map(formsOf);
  if (words.length === 0) return counters;
  const holdsAll = (/** @type {string} */ text) =>
    words.every((forms) => forms.some((one) => fold(text).includes(one)));
  const distance = (/** @type {Counter} */ counter) =>
    names(query.trim(), counter) ? 0 : holdsAll(counter.name) ? counter.name.length : 1000;
  return counters
    .filter(({ name, group, chart, description }) => holdsAll([name, group, chart, description].join(' ')))
    .sort((a, b) => distance(a) - distance(b));
}

/** @type {(item: string, counter: Counter) => boolean} */
export const names = (item, { name }) => [name, name.replace(/^\w+\./, '')].some((form) => fold(form) === fold(item));

/** @type {(item: string, counter: Counter) => boolean} */
const brings = (item, counter) => counter.available !== false && Boolean(counter.presets?.includes(item));

/**
 * @param {string[]} choice
 * @param {Counter} counter
 */
export const isChosen = (choice, counter) => choice.some((item) => names(item, counter) || brings(item, counter));

/**
 * Dropping a counter that a preset brings puts the rest of that preset's counters in its place.
 * @param {string[]} choice
 * @param {Counter} counter
 * @param {Counter[]} counters
 */
export function toggled(choice, counter, counters) {
  if (!isChosen(choice, counter)) return [...choice, counter.name];
  const spelledOut = choice.flatMap((item) =>
    brings(item, counter) ? counters.filter((other) => brings(item, other)).map(({ name }) => name) : item,
  );
  return [...new Set(spelledOut)].filter((item) => !names(item, counter));
}

/**
 * Adds an item. A formula takes the place of one so named, and one without a name gets one.
 * @param {string[]} choice
 * @param {string} typed
 */
export function withItem(choice, typed) {
  let item = typed.trim().replace(/^([\w.-]+)\s*=\s*/, '$1=');
  if (!isFormula(item) && /[ *+(]|^[^/]*\/[^/]*$/.test(item)) {
    let number = 1;
    while (choice.some((other) => formulaKey(other) === `formula${number}`)) number++;
    item = `formula${number}=${item}`;
  }
  const isSame = (/** @type {string} */ other) =>
    other === item || (isFormula(other) && isFormula(item) && formulaKey(other) === formulaKey(item));
  return [...choice.filter((other) => !isSame(other)), item];
}
