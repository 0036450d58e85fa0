// The logic of the list of sessions.
import { groupBy } from '../timeline/layout.js';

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
 * The sides that a comparison of these most likely has. The base is the session that started first with the others of
 * its name, where a run's number does not count: before-1 goes with before-2. Failing that, it is the older half.
 * @template {{ id: number, name: string, started_at: string }} Row
 * @param {Row[]} chosen
 */
export function guessSides(chosen) {
  const byAge = [...chosen].sort((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at) || a.id - b.id);
  const byName = [...groupBy(byAge, ({ name }) => name).values()];
  const byStem = [...groupBy(byAge, ({ name }) => name.toLowerCase().replace(/[\W_]*\d+\W*$/, '')).values()];
  const hasRepeats = byName.length > 1 && byName.length < byAge.length;
  const half = byAge.slice(0, Math.ceil(byAge.length / 2));
  const base = byName.length === 2 ? byName[0] : byStem.length > 1 ? byStem[0] : hasRepeats ? byName[0] : half;
  return { byAge, base };
}
