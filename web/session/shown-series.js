// Which of a session's series are charted: those chosen at recording, changed by the URL's `add` and `drop`.
import { isFormula, itemsFor } from '../core/formulas.js';
import { names } from '../counters/choice.js';

/**
 * @typedef {import('../core/types.js').Series} Series
 * @typedef {{ add: string[], drop: string[] }} Changes
 */

/** A report has no room for more, nor has its address. */
const MOST_PARTS = 150;

/** @param {Series[]} stored */
const recordedChoice = (stored) => [
  ...new Set(stored.filter(({ role }) => role !== 'input').map(({ counter }) => counter)),
];

/** @type {(stored: Series[], changes: Changes) => string[]} */
export const choiceOf = (stored, { add, drop }) => [
  ...recordedChoice(stored).filter((name) => !drop.includes(name)),
  ...add,
];

/** @type {(stored: Series[], typed: string[]) => Changes} */
export function changesOf(stored, typed) {
  const recorded = recordedChoice(stored);
  const choice = typed.map((item) => stored.find((series) => names(item, series))?.name ?? item);
  return {
    add: [...new Set(choice)].filter((item) => !recorded.includes(item)),
    drop: recorded.filter((name) => !choice.includes(name)),
  };
}

/**
 * Every series, with the role "chosen" if it is charted.
 * @param {Series[]} stored
 * @param {Changes} changes
 * @param {Series[]} added Those of `changes.add` that are not stored, as the server describes them.
 * @returns {Series[]}
 */
export function seriesFor(stored, { add, drop }, added) {
  const roleOf = (/** @type {Series} */ { counter, role }) =>
    drop.includes(counter) ? 'input' : add.includes(counter) ? 'chosen' : role;
  const others = stored.filter(({ name }) => !added.some((one) => one.name === name));
  return [...others.map((one) => ({ ...one, role: roleOf(one) })), ...added.map((one) => ({ ...one, role: 'chosen' }))];
}

/**
 * What an export holds: a report has the charts of the page, and the other formats all that was recorded, and formulas.
 * @param {Series[]} series As seriesFor() gives them.
 * @param {Changes} changes
 * @param {string} format
 */
export function exportedSeries(series, changes, format) {
  const formulas = changes.add.filter(isFormula);
  if (format !== 'html') return formulas.length > 0 ? ['*', ...formulas] : null;
  if (changes.add.length + changes.drop.length === 0) return null;
  const charted = series.filter(({ role }) => role !== 'input');
  const names = [...charted.filter(({ part }) => !part), ...charted.filter(({ part }) => part).slice(0, MOST_PARTS)];
  return itemsFor(
    names.map(({ name }) => name),
    formulas,
  );
}
