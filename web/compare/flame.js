// The differential flame graph: each side's runs as one call tree, in the terms of the table of functions.
import { get } from '../core/api.js';
import { rangeQuery } from '../core/stored.js';
import { Explorer } from '../profile/explorer.js';
import { keyOf, profileFrom, sumOf } from '../profile/tree.js';
import { field, fill, h } from '../ui/dom.js';
import { backgroundError } from '../ui/notices.js';
import { MOST_RUNS } from './charts.js';
import { SIDES } from './overlay.js';

/** @typedef {import('./overlay.js').Comparison} Comparison */

/**
 * @param {Comparison} comparison
 * @param {AbortSignal} signal
 */
export function differentialFlame(comparison, signal) {
  const widths = h('select', {}, h('option', { value: 1 }, 'New'), h('option', { value: 0 }, 'Base'));
  const explorer = new Explorer({ controls: field('Widths of', widths), signal });
  const isCut = SIDES.some((side) => comparison[side].sessions.length > MOST_RUNS);
  const caption = `The mean of a side’s ${isCut ? `first ${MOST_RUNS} ` : ''}runs. Red takes longer in New, and blue less; the table says whether noise could explain it.`;
  const element = h('div', { class: 'stack' }, explorer.element, h('p', { class: 'notice quiet' }, caption));
  Promise.all(SIDES.map((side) => meanTree(comparison, side, signal))).then(
    ([base, changed]) => {
      const unit = comparison.functions?.[0]?.unit ?? 'ms';
      const show = () =>
        widths.value === '1'
          ? explorer.show(changed, unit, { tree: base, label: 'Base' })
          : explorer.show(base, unit, { tree: changed, label: 'New', isLater: true });
      widths.onchange = show;
      show();
    },
    (error) => fill(element, backgroundError(error)),
  );
  return element;
}

/**
 * @param {Comparison} comparison
 * @param {import('./overlay.js').SideName} side
 * @param {AbortSignal} signal
 */
async function meanTree(comparison, side, signal) {
  const runs = [];
  for (const [place, { id, stretches }] of comparison[side].sessions.slice(0, MOST_RUNS).entries()) {
    const profiles = [];
    for (const range of stretches)
      profiles.push(profileFrom(await get(`/sessions/${id}/profile`, { ...rangeQuery(range) }, signal)));
    // What the table has for this run, over what its profile has, turns the profile into the table's terms.
    const inTable = new Map(comparison.functions?.map((one) => [keyOf(one), one[`${side}_runs`][place]]));
    const listed = profiles.flatMap(({ functions }) => functions).filter((one) => inTable.get(keyOf(one)));
    const tableSum = [...new Set(listed.map(keyOf))].reduce((sum, key) => sum + (inTable.get(key) ?? 0), 0);
    const factor = tableSum / listed.reduce((sum, { total }) => sum + total, 0);
    if (listed.length > 0) runs.push(profiles.map(({ tree }) => ({ tree, factor })));
  }
  const count = runs.length;
  return sumOf(runs.flat().map(({ tree, factor }) => ({ tree, factor: factor / count })));
}
