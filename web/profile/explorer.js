// A call tree to explore: its flame graph with search, zoom and callers, alone or held against another tree.
import { formatValue } from '../core/format.js';
import { button, h, setText } from '../ui/dom.js';
import { FlameGraph } from './flame.js';
import { callersOf, heldAgainst, matchedWeight, matcher } from './tree.js';

/**
 * @typedef {import('./tree.js').Call} Call
 * @typedef {{ tree: Call, label: string, isLater?: boolean }} Other `isLater` if growth runs towards it.
 */

/** A change under this share of the whole gets no colour. */
const LEAST_CHANGE = 0.01;

export class Explorer {
  #search = h('input', { type: 'search', placeholder: 'Search functions', 'aria-label': 'Search functions' });
  #words = h('span', { class: 'muted', role: 'status' });
  #callers = button('', () => this.showCallers(this.#flame.path.at(-1) ?? null), { class: 'quiet link', hidden: true });
  #reset = button('Show all', () => this.showCallers(null), { class: 'quiet link', hidden: true });
  /** @type {{ tree: Call, unit: string, other?: Other } | null} */
  #given = null;
  /** @type {import('./tree.js').Named | null} */
  #callee = null;
  /** @type {FlameGraph} */
  #flame;

  /**
   * @param {object} options
   * @param {import('../ui/dom.js').Child} options.controls Stand before its own.
   * @param {() => void} [options.onSearch]
   * @param {AbortSignal} options.signal
   */
  constructor({ controls, onSearch, signal }) {
    this.#flame = new FlameGraph({
      describe: (call) => this.#describe(call),
      onZoom: () => this.#showButtons(),
      signal,
    });
    this.#search.oninput = () => {
      this.#draw();
      onSearch?.();
    };
    const bar = h('div', { class: 'row' }, controls, this.#search, this.#reset, this.#callers, this.#words);
    this.element = h('div', { class: 'stack' }, bar, this.#flame.element);
  }

  get matches() {
    return this.#search.value.trim() ? matcher(this.#search.value) : undefined;
  }

  /**
   * @param {Call | null} tree
   * @param {string} unit
   * @param {Other} [other]
   */
  show(tree, unit, other) {
    this.#given = tree && { tree, unit, other };
    this.#draw();
  }

  /** @param {import('./tree.js').Named | null} callee Null goes back to the whole tree. */
  showCallers(callee) {
    this.#callee = callee;
    this.#flame.zoomTo([]);
    this.#draw();
    this.#flame.element.scrollIntoView({ block: 'nearest' });
  }

  #draw() {
    this.#flame.element.hidden = !this.#given;
    if (!this.#given) return setText(this.#words, '');
    const { tree, other } = this.#given;
    const [callee, isMatch] = [this.#callee, this.matches];
    const turned = (/** @type {Call} */ whole) => (callee ? callersOf(whole, callee) : whole);
    const growthOf = (/** @type {Call} */ { total, other: before = 0 }) =>
      Math.abs(total - before) < LEAST_CHANGE * tree.total
        ? 0
        : ((other?.isLater ? -1 : 1) * (total - before)) / Math.max(total, before);
    const shown = other ? heldAgainst(turned(tree), turned(other.tree)) : turned(tree);
    this.#flame.show(shown, { isMatch, growthOf: other && growthOf });
    const words = [
      callee && `Callers of ${callee.name}`,
      isMatch && `${this.#shareOf(matchedWeight(tree, isMatch))} match`,
    ];
    setText(this.#words, words.filter(Boolean).join(' · '));
    this.#showButtons();
  }

  #showButtons() {
    const { path } = this.#flame;
    this.#callers.hidden = path.length < 2;
    this.#reset.hidden = path.length < 2 && !this.#callee;
    setText(this.#callers, `Callers of ${path.at(-1)?.name}`);
  }

  /** @param {number} weight */
  #shareOf(weight) {
    return formatValue((100 * weight) / (this.#given?.tree.total ?? 0), '%');
  }

  /** @param {Call} call */
  #describe({ name, self, total, other }) {
    const amount = (/** @type {number} */ weight) => formatValue(weight, this.#given?.unit ?? '');
    return [
      h('b', {}, name),
      h('div', {}, `${amount(total)}, ${this.#shareOf(total)} of all`, !this.#callee && `; ${amount(self)} in itself`),
      other !== undefined && h('div', {}, `${this.#given?.other?.label}: ${amount(other)}`),
    ];
  }
}
