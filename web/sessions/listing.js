// The logic of the list of sessions.
import { address } from '../core/address.js';

/** @param {string} typed */
export const tagsFrom = (typed) => [
  ...new Set(
    typed
      .split(/[,;]/)
      .map((tag) => tag.trim())
      .filter(Boolean),
  ),
];

/**
 * The oldest session and those of its name are the base, and the rest are new. Of runs that all have one name,
 * the older half is the base.
 * @param {{ id: number, name: string }[]} chosen
 */
export function compareLink(chosen) {
  const byAge = [...chosen].sort((a, b) => a.id - b.id);
  const namesakes = byAge.filter(({ name }) => name === byAge[0].name);
  const base = namesakes.length < byAge.length ? namesakes : byAge.slice(0, Math.ceil(byAge.length / 2));
  const ids = (/** @type {typeof chosen} */ side) => side.map(({ id }) => id).join();
  return address('#/compare', { base: ids(base), new: ids(byAge.filter((one) => !base.includes(one))) });
}
