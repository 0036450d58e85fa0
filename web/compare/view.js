// A comparison, as the Compare page and the HTML report both show it. Nothing here fetches.
import { hasLoss, lossWords } from '../core/describe.js';
import { plural } from '../core/format.js';
import { h, table } from '../ui/dom.js';
import { sentence, simulatedBadge } from '../ui/notices.js';
import { changesView } from './changes.js';
import { hasChart, MOST_RUNS, OverlaidCharts } from './charts.js';
import { isClear, SIDES } from './overlay.js';

/** @typedef {import('./overlay.js').Comparison} Comparison */

/** @type {Record<string, string>} */
const GATE_CLASSES = { pass: 'passed', fail: 'failed' };

/**
 * @param {Comparison} comparison
 * @param {(id: number) => string} [linkTo]
 */
export function sidesView(comparison, linkTo) {
  const sides = SIDES.map((side) => {
    const { sessions } = comparison[side];
    const names = [...new Set(sessions.map(({ name }) => name))];
    const ids = sessions.flatMap(({ id }, place) => [
      place > 0 && ', ',
      linkTo ? h('a', { href: linkTo(id) }, id) : id,
    ]);
    return h(
      'p',
      { class: `side ${side}` },
      h('b', {}, side === 'base' ? 'Base ' : 'New '),
      names.length <= 2 && `${names.map((name) => `“${name}”`).join(', ')} `,
      h('span', { class: 'muted' }, sessions.length === 1 ? 'session ' : `${plural(sessions.length, 'run')}: `, ids),
      sessions.map(
        ({ id, lost }) => hasLoss(lost) && h('span', { class: 'lost' }, ` Session ${id}: ${lossWords(lost)}.`),
      ),
    );
  });
  return h('div', { class: 'row sides' }, sides, comparison.simulated && simulatedBadge());
}

/** @param {import('./overlay.js').Gate} gate */
function gateView({ result, rules }) {
  const badge = (/** @type {string} */ words) =>
    h('span', { class: `badge ${GATE_CLASSES[words] ?? 'interrupted'}` }, words);
  const rows = rules.map((one) => [
    [h('code', {}, one.rule), one.scene && ` in ${one.scene}`],
    badge(one.runs_needed ? 'undecided' : one.result),
    sentence(one.reason),
  ]);
  const open = rules.filter((one) => !Object.hasOwn(GATE_CLASSES, one.result));
  const runs = Math.max(0, ...open.map((one) => one.runs_needed ?? 0));
  const isUndecided = !Object.hasOwn(GATE_CLASSES, result) && open.length > 0 && open.every((one) => one.runs_needed);
  return h(
    'section',
    { class: 'card stack gate' },
    h('h2', {}, 'Gate ', badge(isUndecided ? 'undecided' : result)),
    isUndecided && h('p', {}, `This is no pass. About ${plural(runs, 'run')} a side would decide it.`),
    table('Rules', ['Rule', 'Result', 'Why'], rows),
  );
}

/** @param {import('./overlay.js').Change[]} changes */
function headline(changes, noun = 'series') {
  const clear = changes.filter(isClear).length;
  if (changes.every(({ verdict }) => verdict === 'noise unknown')) return `${changes.length} ${noun}, noise unknown`;
  return `${clear === 0 ? 'No clear change' : plural(clear, 'clear change')} in ${changes.length} ${noun}`;
}

/** @param {Comparison} comparison */
function basisOf({ per, span, scene, from, to, method }) {
  const range = [scene && `scene “${scene}”`, from && `from “${from}”`, to && `to “${to}”`].filter(Boolean);
  const counts = per === 'total' ? 'Counts in total' : `Counts per ${span ?? per}`;
  return `${[counts, ...range].join(', ')}. ${method ?? 'Repeat each side, five times if you can, to tell change from noise'}.`;
}

/**
 * @param {Comparison} comparison
 * @param {NonNullable<Comparison['functions']>} functions
 * @param {HTMLElement | undefined} flame
 */
function functionsView({ per, span }, functions, flame) {
  const basis = `Time in each function and in what it calls, ${per === 'total' ? 'in total' : `per ${span ?? per}`}.`;
  const changes = functions.map((change) => ({ ...change, unit: change.unit ?? 'ms' }));
  const modules = new Map(changes.map((change) => [/** @type {object} */ (change), change.module]));
  const nameView = (/** @type {{ name: string }} */ change) => [
    change.name,
    ' ',
    h('span', { class: 'muted' }, modules.get(change)),
  ];
  return h(
    'section',
    { class: 'card stack' },
    h('div', { class: 'row' }, h('h2', {}, headline(changes, 'functions')), h('p', { class: 'muted' }, basis)),
    changes.length > 0 && changesView('Functions', changes, nameView, 'Function'),
    flame,
  );
}

/** @param {Comparison} comparison */
function leftOutView({ only_base: onlyBase, only_new: onlyNew, not_measured: notMeasured }) {
  const lists = { 'Only in base': onlyBase, 'Only in new': onlyNew, 'Not measured on both sides': notMeasured };
  return Object.entries(lists)
    .filter(([, names]) => names.length > 0)
    .map(([title, names]) =>
      h('details', { class: 'notice quiet' }, h('summary', {}, `${title}: ${names.length} series`), names.join(', ')),
    );
}

/** @param {Comparison} comparison */
function chartsCaption({ base, new: changed, scene, from }) {
  const sides = [base, changed];
  const runs = Math.max(base.sessions.length, changed.sessions.length);
  return [
    `Aligned on ${scene || from ? `“${scene ?? from}”` : 'the start'}.`,
    sides.some(({ sessions }) => sessions.some(({ stretches }) => stretches.length > 1)) &&
      'The scene recurs, and its stretches are laid end to end.',
    runs > 1 &&
      sides.some(({ sessions }) => sessions[0].markers.length > 0) &&
      'Markers are those of each side’s first run.',
    runs > 1 && 'A line is the mean of a side’s runs; its band reaches from the lowest run to the highest.',
    runs > MOST_RUNS && `The first ${MOST_RUNS} runs of a side are drawn.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * @param {Comparison} comparison
 * @param {object} options
 * @param {string[]} options.charted
 * @param {import('./charts.js').SamplesOf} options.samplesOf
 * @param {(names: string[]) => void} [options.onCharted] Lets the user choose what is charted.
 * @param {HTMLElement} [options.flame] The functions' differential flame graph.
 * @param {AbortSignal} options.signal
 */
export function comparisonView(comparison, { charted, samplesOf, onCharted, flame, signal }) {
  const charts = new OverlaidCharts(comparison, samplesOf, signal);
  const chosen = new Set(charted);
  charts.show(charted);
  /** @param {import('./overlay.js').Change} change */
  function nameView(change) {
    const { name } = change;
    function onchange() {
      if (!chosen.delete(name)) chosen.add(name);
      charts.show([...chosen]);
      onCharted?.([...chosen]);
    }
    const box = h('input', { type: 'checkbox', checked: chosen.has(name), disabled: !hasChart(change), onchange });
    return h('label', { title: 'Chart it' }, box, name);
  }
  const scenes = comparison.scenes.map(({ name, series }) =>
    h(
      'details',
      { class: 'card scene', open: series.some(isClear) },
      h('summary', {}, h('b', {}, name), h('span', { class: 'muted' }, ` ${headline(series)}`)),
      changesView(`Changes in ${name}`, series),
    ),
  );
  return [
    comparison.warnings.length > 0 &&
      h(
        'ul',
        { class: 'notice warning warnings' },
        comparison.warnings.map((warning) => h('li', {}, warning)),
      ),
    comparison.gate && gateView(comparison.gate),
    h(
      'section',
      { class: 'card stack' },
      h(
        'div',
        { class: 'row' },
        h('h2', {}, headline(comparison.series)),
        h('p', { class: 'muted' }, basisOf(comparison)),
      ),
      changesView('Changes', comparison.series, onCharted && nameView),
      leftOutView(comparison),
    ),
    comparison.functions && functionsView(comparison, comparison.functions, flame),
    h('div', { class: 'row' }, h('h2', {}, 'Over time'), h('p', { class: 'muted' }, chartsCaption(comparison))),
    charts.element,
    scenes.length > 0 && h('h2', {}, 'Scene by scene'),
    ...scenes,
  ];
}
