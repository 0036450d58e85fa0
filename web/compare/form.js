// The Compare page's fields. They stay on the page while answers come and go, so nothing typed is lost.
import { plural } from '../core/format.js';
import { groupBy } from '../timeline/layout.js';
import { button, field, h, offer } from '../ui/dom.js';
import { sideFor } from './chooser.js';
import { FLAGS, KEYS, questionFrom } from './question.js';

/** @typedef {{ markers: string[], spans: string[] }} Labels */

const BASES = [
  ['', 'by default'],
  ['second', 'per second'],
  ['frame', 'per frame'],
  ['total', 'in total'],
];

/** @type {(name: string, placeholder: string, list?: string) => HTMLInputElement} */
const typed = (name, placeholder, list) => h('input', { name, placeholder, list, autocomplete: 'off' });

export class CompareForm {
  #fields = {
    base: typed('base', 'A name, or ids: 1,2,3', 'sides'),
    new: typed('new', 'A name, or ids: 1,2,3', 'sides'),
    per: h('select', { name: 'per' }),
    from: h('select', { name: 'from' }),
    to: h('select', { name: 'to' }),
    scene: h('select', { name: 'scene' }),
    scenes: h('input', { type: 'checkbox', name: 'scenes', value: 'true' }),
    paired: h('input', {
      type: 'checkbox',
      name: 'paired',
      value: 'true',
      title: 'The runs were made in turns, so the nth of one side goes with the nth of the other',
    }),
    series: typed('series', 'All, or A,B'),
    fail_if: typed('fail_if', 'frame.fps<58; cpu.cycles>+5%'),
  };
  /** @type {Labels} */
  #labels = { markers: [], spans: [] };
  #ranges;

  /**
   * @param {import('../core/types.js').SessionRow[]} sessions
   * @param {HTMLElement} share
   * @param {(isSubmitted: boolean) => void} onChange
   */
  constructor(sessions, share, onChange) {
    const { base, new: changed, per, from, to, scene, scenes, series, fail_if: rules } = this.#fields;
    const names = [...groupBy(sessions, ({ name }) => name)];
    const offers = [
      ...names.map(([name, runs]) => h('option', { value: sideFor(name) }, plural(runs.length, 'run'))),
      ...sessions.map(({ id, name }) => h('option', { value: id }, name)),
    ];
    function swap() {
      [base.value, changed.value] = [changed.value, base.value];
      onChange(false);
    }
    function onsubmit(/** @type {Event} */ event) {
      event.preventDefault();
      onChange(true);
    }
    const sides = [field('Base', base), field('New', changed), h('datalist', { id: 'sides' }, offers)];
    const buttons = [h('button', { class: 'primary' }, 'Compare'), button('Swap', swap)];
    this.#ranges = [field('From', from), field('To', to), field('Scene', scene), field('Scene by scene', scenes)];
    this.element = h(
      'form',
      { class: 'stack', onsubmit, onchange: () => onChange(false) },
      h(
        'div',
        { class: 'row compare-top' },
        h('h1', {}, 'Compare'),
        h('div', { class: 'row grow' }, sides, buttons),
        share,
      ),
      h(
        'div',
        { class: 'row options' },
        field('Counts', per),
        this.#ranges,
        field('Paired', this.#fields.paired),
        field('Series', series),
        field('Fail if', rules),
      ),
    );
  }

  get question() {
    return questionFrom(new URLSearchParams(/** @type {any} */ (new FormData(this.element))));
  }

  set question(question) {
    this.#offer(question);
    for (const key of KEYS) if (this.#fields[key].type !== 'checkbox') this.#fields[key].value = question[key];
    for (const key of FLAGS) this.#fields[key].checked = question[key] !== '';
  }

  /** @param {Labels} labels The markers and spans that the runs have. */
  setLabels(labels) {
    this.#labels = labels;
    this.#offer(this.question);
  }

  /** @param {import('./question.js').Question} question Its own values are among the offers, right or wrong. */
  #offer(question) {
    const { markers, spans } = this.#labels;
    const named = markers.map((name) => [name, name]);
    /** @type {['per' | 'from' | 'to' | 'scene', string[][]][]} */
    const lists = [
      ['per', [...BASES, ...spans.map((name) => [`span:${name}`, `per ${name}`])]],
      ['from', [['', 'the start'], ...named]],
      ['to', [['', 'the end'], ...named]],
      ['scene', [['', 'all'], ...named]],
    ];
    for (const [key, choices] of lists) offer(this.#fields[key], choices, question[key]);
    const hasRange = Boolean(question.from || question.to || question.scene || question.scenes);
    for (const element of this.#ranges) element.hidden = markers.length === 0 && !hasRange;
  }
}
