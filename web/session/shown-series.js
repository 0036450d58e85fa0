// Which of a session's series are charted: those chosen at recording, changed by the URL's `add` and `drop`.
import { isFormula } from '../counters/choice.js';
import { baseOf } from '../timeline/layout.js';

/**
 * @typedef {import('../core/types.js').Series} Series
 * @typedef {{ add: string[], drop: string[] }} Changes
 */

/** @param {Series[]} stored */
const recordedChoice = (stored) => [
  ...new Set(stored.filter(({ role }) => role !== 'input').map(({ name }) => baseOf(name))),
];

/** @type {(stored: Series[], changes: Changes) => string[]} */
export const choiceOf = (stored, { add, drop }) => [
  ...recordedChoice(stored).filter((name) => !drop.includes(name)),
  ...add,
];

/** @type {(stored: Series[], choice: string[]) => Changes} */
export function changesOf(stored, choice) {
  const recorded = recordedChoice(stored);
  return {
    add: choice.filter((item) => !recorded.includes(item)),
    drop: recorded.filter((name) => !choice.includes(name)),
  };
}

/**
 * Every series, with the role "chosen" if it is charted. `item` is how to ask the server for it.
 * @param {Series[]} stored
 * @param {string[]} choice
 * @returns {(Series & { item: string })[]}
 */
export function seriesFor(stored, choice) {
  const formulas = choice.filter(isFormula).map((item) => {
    const [, name, formula] = item.match(/^(?:user\.)?([^=]*?)\s*=\s*(.*)$/s) ?? [];
    return { name: `user.${name}`, kind: 'derived', unit: '', formula, role: 'chosen', item };
  });
  const chosen = new Set(choice);
  const recorded = new Set(recordedChoice(stored));
  const isCharted = (/** @type {Series} */ { name, role }) =>
    chosen.has(baseOf(name)) && (role !== 'input' || !recorded.has(baseOf(name)));
  return [...stored.map((one) => ({ ...one, item: one.name, role: isCharted(one) ? 'chosen' : 'input' })), ...formulas];
}
