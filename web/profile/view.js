// A range's profile: the flame graph and the table of functions. Nothing here fetches.
import { formatValue, plural } from '../core/format.js';
import { button, field, fill, foldedTable, h, offer, setText } from '../ui/dom.js';
import { backgroundError, notice } from '../ui/notices.js';
import { Explorer } from './explorer.js';

/**
 * @typedef {import('./tree.js').Profile} Profile
 * @typedef {{ kind: string, thread: string }} Filter Empty for the CPU, and for all threads.
 */

const MOST_FUNCTIONS = 300;
/** @type {Record<string, string>} */
const KIND_NAMES = { cpu: 'Running', wait: 'Blocked' };

export class ProfileView {
  #title = h('h2');
  #facts = h('span', { class: 'muted' });
  #kind = h('select');
  #thread = h('select');
  #fields = { kind: field('While', this.#kind), thread: field('Thread', this.#thread) };
  #order = h('select', {}, h('option', { value: 'self' }, 'self'), h('option', { value: 'total' }, 'total'));
  #problem = h('div', { class: 'outcome' });
  #table = h('div', { class: 'functions' });
  #listing = h('details', {}, h('summary', {}, 'Table of functions'), field('Ordered by', this.#order), this.#table);
  /** @type {Profile | null} */
  #profile = null;
  #explorer;

  /**
   * @param {object} options
   * @param {(filter: Filter) => void} options.onFilter
   * @param {boolean} options.canFilterThreads
   * @param {AbortSignal} options.signal
   */
  constructor({ onFilter, canFilterThreads, signal }) {
    this.#explorer = new Explorer({ controls: Object.values(this.#fields), onSearch: () => this.#showTable(), signal });
    this.#fields.thread.hidden = !canFilterThreads;
    this.#kind.onchange = this.#thread.onchange = () =>
      onFilter({ kind: this.#kind.value, thread: this.#thread.value });
    this.#order.onchange = () => this.#showTable();
    const head = h('div', { class: 'row' }, this.#title, this.#facts);
    const parts = [head, this.#explorer.element, this.#problem, this.#listing];
    this.element = h('section', { class: 'stack profile', 'aria-label': 'Profile' }, parts);
  }

  /** Dims what is shown, until the next profile comes. */
  expect() {
    this.element.ariaBusy = 'true';
  }

  /**
   * @param {string} range What it is a profile of, in words.
   * @param {Filter} filter
   * @param {Profile} profile
   * @param {import('./explorer.js').Other} [other]
   */
  show(range, filter, profile, other) {
    const { kind, kinds, threads, tree, samples, event, cut_short: cutShort, lost, reason } = (this.#profile = profile);
    const amount = (/** @type {number} */ weight) => formatValue(weight, this.#unit);
    const facts = [
      `${amount(tree.total)}${event ? ` ${event}` : ''} in ${plural(samples, 'sample')}`,
      cutShort && `${formatValue(100 * cutShort, '%')} of the stacks cut short`,
      lost > 0 && `${amount(lost)} lost`,
      other && `red is more than in ${other.label.toLowerCase()}, blue less`,
    ];
    this.element.ariaBusy = null;
    setText(this.#title, `Functions of ${range}`);
    setText(this.#facts, samples > 0 || lost > 0 ? facts.filter(Boolean).join(' · ') : '');
    this.#fields.kind.hidden = kinds.length < 2 && kind === 'cpu';
    offer(
      this.#kind,
      [...new Set(['cpu', ...kinds])].map((one) => [one, KIND_NAMES[one]]),
      kind,
    );
    const named = threads.map(({ tid, name }) => [String(tid), `${name} ${tid}`]);
    offer(this.#thread, [['', 'All'], ...named], filter.thread);
    fill(this.#problem, tree.total === 0 && notice({ message: reason ?? 'no sample falls in this range' }));
    this.#explorer.show(tree.total > 0 ? tree : null, this.#unit, other);
    this.#showTable();
  }

  /** @param {unknown} error */
  fail(error) {
    this.#profile = this.element.ariaBusy = null;
    setText(this.#title, 'Functions');
    setText(this.#facts, '');
    fill(this.#problem, backgroundError(error));
    this.#explorer.show(null, '');
    this.#showTable();
  }

  get #unit() {
    return this.#profile?.event ? '' : 'ms';
  }

  #showTable() {
    const { functions = [], tree } = this.#profile ?? {};
    const key = this.#order.value === 'self' ? 'self' : 'total';
    const found = functions.filter(this.#explorer.matches ?? (() => true)).sort((a, b) => b[key] - a[key]);
    /** @param {number} weight */
    const cells = (weight) => [formatValue(weight, this.#unit), formatValue((100 * weight) / (tree?.total ?? 0), '%')];
    const rows = found
      .slice(0, MOST_FUNCTIONS)
      .map((one) => [
        button(one.name, () => this.#explorer.showCallers(one), { class: 'quiet link', title: 'Show its callers' }),
        h('span', { class: 'muted' }, one.module),
        ...cells(one.self),
        ...cells(one.total),
      ]);
    this.#listing.hidden = functions.length === 0;
    fill(
      this.#table,
      foldedTable('Functions', ['Function', 'Module', '>Self', '>Share', '>Total', '>Share'], rows, 15),
      found.length > rows.length && notice({ message: `search to find the other ${found.length - rows.length}` }),
    );
  }
}
