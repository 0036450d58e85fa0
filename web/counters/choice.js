// Searching a catalog of counters, and choosing from it. A choice is a list of counters, presets and NAME=FORMULA.

/**
 * @typedef {import('../core/types.js').Series & { available?: boolean, reason?: string | null,
 *   remedy?: string | null, presets?: string[] }} Counter
 * @typedef {{ counters: Counter[], presets: { name: string, description?: string }[] }} Catalog
 */

/** @param {string} text */
const fold = (text) => text.toLowerCase().replaceAll('-', '_');

/** @param {string} item */
export const isFormula = (item) => /^[\w.-]+\s*=/.test(item);

/**
 * Counters that hold every word, those that do so in their name first.
 * @param {Counter[]} counters
 * @param {string} query
 */
export function search(counters, query) {
  const words = fold(query)
    .split(/[\s,]+/)
    .filter(Boolean);
  const holdsAll = (/** @type {string} */ text) => words.every((word) => fold(text).includes(word));
  const found = counters.filter(({ name, group, description }) =>
    holdsAll(`${name} ${group ?? ''} ${description ?? ''}`),
  );
  return [...found.filter(({ name }) => holdsAll(name)), ...found.filter(({ name }) => !holdsAll(name))];
}

/** @type {(item: string, counter: Counter) => boolean} */
const names = (item, { name }) => [name, name.replace(/^\w+\./, '')].some((form) => fold(form) === fold(item));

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
  const nameOf = (/** @type {string} */ item) => fold(item.split('=')[0].trim());
  let item = typed.trim().replace(/^([\w.-]+)\s*=\s*/, '$1=');
  if (!isFormula(item) && /[ *+(]|^[^/]*\/[^/]*$/.test(item)) {
    let number = 1;
    while (choice.some((other) => nameOf(other) === `formula${number}`)) number++;
    item = `formula${number}=${item}`;
  }
  return [...choice.filter((other) => (isFormula(item) ? nameOf(other) !== nameOf(item) : other !== item)), item];
}
