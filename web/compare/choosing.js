// Choosing what to compare. Every choice stands in the URL, which mounts the page afresh.
import { address } from '../core/address.js';
import { formatDate, formatDuration, plural } from '../core/format.js';
import { groupBy } from '../timeline/layout.js';
import { button, field, h, table } from '../ui/dom.js';
import { simulatedBadge } from '../ui/notices.js';

/**
 * @typedef {import('../core/types.js').SessionRow} SessionRow
 * @typedef {import('../core/address.js').Query} Query
 */

const MOST_OFFERED = 200;

/** @param {Query} changes */
function go(changes) {
  const params = new URLSearchParams(location.hash.split('?').slice(1).join('?'));
  location.hash = address('/compare', { ...Object.fromEntries(params), ...changes });
}

/** @param {string} name One that reads as ids has to be marked as a name. */
const sideFor = (name) => (/^(\d|latest|name:)/i.test(name) ? `name:${name}` : name);

/** @param {SessionRow[]} sessions */
const groupsOf = (sessions) => [...groupBy(sessions, ({ name }) => name)].slice(0, MOST_OFFERED);

/**
 * @param {URLSearchParams} params
 * @param {SessionRow[]} sessions
 */
export function sidesForm(params, sessions) {
  const offers = [
    ...groupsOf(sessions).map(([name, runs]) => h('option', { value: sideFor(name) }, plural(runs.length, 'run'))),
    ...sessions.slice(0, MOST_OFFERED).map(({ id, name }) => h('option', { value: id }, name)),
  ];
  const [base, changed] = ['base', 'new'].map((name) =>
    h('input', {
      name,
      value: params.get(name),
      list: 'sides',
      placeholder: 'A name, or ids: 1,2,3',
      autocomplete: 'off',
    }),
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go({ base: base.value, new: changed.value });
  };
  return h(
    'form',
    { class: 'row grow', onsubmit },
    field('Base', base),
    field('New', changed),
    h('datalist', { id: 'sides' }, offers),
    h('button', { class: 'primary' }, 'Compare'),
    button('Swap', () => go({ base: changed.value, new: base.value })),
  );
}

/**
 * Sessions of one name are repeated runs, and are chosen together.
 * @param {URLSearchParams} params
 * @param {SessionRow[]} sessions
 */
export function groupsView(params, sessions) {
  const rows = groupsOf(sessions).map(([name, runs]) => {
    const side = runs.length === 1 ? String(runs[0].id) : sideFor(name);
    const choices = Object.entries({ base: 'Base', new: 'New' }).map(([key, label]) =>
      button(label, () => go({ [key]: side }), {
        'aria-label': `${name} as ${key}`,
        class: params.get(key) === side && 'primary',
      }),
    );
    const title = [name, ' ', runs.some(({ simulated }) => simulated) && simulatedBadge()];
    return [
      h('div', { class: 'row choices' }, choices),
      title,
      runs.length,
      formatDuration(runs[0].duration_ms),
      formatDate(runs[0].started_at),
    ];
  });
  const advice = 'Sessions with one name count as repeated runs. Five a side tell a change from noise.';
  return h(
    'section',
    { class: 'card stack' },
    h('div', { class: 'row' }, h('h2', {}, 'Choose two sides'), h('p', { class: 'muted' }, advice)),
    table('Sessions by name', ['Side', 'Name', '>Runs', '>Length', 'Latest'], rows),
  );
}

/**
 * @param {URLSearchParams} params
 * @param {{ markers: string[], spans: string[] }} labels Those of the first base run.
 */
export function optionsForm(params, { markers, spans }) {
  /** @type {(label: string, key: string, choices: string[][]) => HTMLElement} */
  function choice(label, key, choices) {
    const current = params.get(key) ?? '';
    const all = choices.some(([value]) => value === current) ? choices : [...choices, [current, current]];
    const options = all.map(([value, words]) => h('option', { value, selected: value === current }, words));
    return field(label, h('select', { name: key, onchange: ({ target }) => go({ [key]: target.value }) }, options));
  }
  /** @type {(label: string, key: string, placeholder: string) => HTMLElement} */
  const typed = (label, key, placeholder) =>
    field(
      label,
      h('input', {
        name: key,
        value: params.get(key),
        placeholder,
        onchange: ({ target }) => go({ [key]: target.value }),
      }),
    );
  const named = markers.map((name) => [name, name]);
  const bases = [
    ['', 'by default'],
    ['second', 'per second'],
    ['frame', 'per frame'],
    ['total', 'in total'],
  ];
  const byScene = h('input', {
    type: 'checkbox',
    name: 'scenes',
    checked: params.has('scenes'),
    onchange: ({ target }) => go({ scenes: target.checked }),
  });
  const hasMarkers = markers.length > 0 || ['from', 'to', 'scene', 'scenes'].some((key) => params.has(key));
  return h(
    'div',
    { class: 'row options' },
    choice('Counts', 'per', [...bases, ...spans.map((name) => [`span:${name}`, `per ${name}`])]),
    hasMarkers && [
      choice('From', 'from', [['', 'the start'], ...named]),
      choice('To', 'to', [['', 'the end'], ...named]),
      choice('Scene', 'scene', [['', 'all'], ...named]),
      field('Scene by scene', byScene),
    ],
    typed('Series', 'series', 'All, or A,B'),
    typed('Fail if', 'fail_if', 'frame.fps<58; cpu.cycles>+5%'),
  );
}
