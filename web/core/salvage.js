// Keeping what is valid of a list that the server refuses as a whole.
import { isRefusal } from './api.js';

/** @typedef {{ item: string, error: import('./api.js').ApiError }} LeftOut */

/**
 * Halves what is refused until the single culprits are known. Those get another turn whenever more has been
 * accepted, since a formula may need a later one.
 * @param {string[]} items
 * @param {(items: string[]) => Promise<unknown>} attempt The last that succeeds is of just the items kept.
 */
export async function salvage(items, attempt) {
  const kept = new Set();
  /** @type {LeftOut[]} */
  const leftOut = [];

  /** @param {string[]} more */
  async function take(more) {
    try {
      await attempt(items.filter((item) => kept.has(item) || more.includes(item)));
      for (const item of more) kept.add(item);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (more.length === 1) return void leftOut.push({ item: more[0], error: /** @type {any} */ (error) });
      await take(more.slice(0, more.length >> 1));
      await take(more.slice(more.length >> 1));
    }
  }

  for (let left = items, before = -1; left.length > 0 && kept.size > before; left = leftOut.map(({ item }) => item)) {
    before = kept.size;
    leftOut.length = 0;
    await take(left);
  }
  return { kept: items.filter((item) => kept.has(item)), leftOut };
}
