// The dialog that chooses counters, presets and formulas.
import { splitList } from '../core/address.js';
import { plural, valueUnit } from '../core/format.js';
import { recall, remember } from '../core/remembered.js';
import { byRank, groupBy } from '../timeline/layout.js';
import { openForm } from '../ui/dialogs.js';
import { button, field, fill, h } from '../ui/dom.js';
import { icon, iconButton } from '../ui/icons.js';
import { notice } from '../ui/notices.js';
import { isChosen, search, toggled, withItem } from './choice.js';

/** @typedef {import('./choice.js').Counter} Counter */

const MOST_ITEMS_SHOWN = 12;

/** @param {Counter} counter */
const topicOf = ({ subject }) => subject.replace(' in detail', '');

/** @param {Counter} counter */
function headingOf(counter) {
  const [topic, group] = [topicOf(counter), counter.group ?? ''];
  return topic.includes(group) ? topic : group.includes(topic) ? group : `${topic} · ${group}`;
}

/**
 * @param {object} options
 * @param {string} options.title
 * @param {import('./choice.js').Catalog} options.catalog
 * @param {string[]} options.choice
 * @param {(choice: string[]) => Promise<unknown>} options.apply What it throws is shown in the dialog.
 */
export function openPicker({ title, catalog, choice, apply }) {
  const picker = new Picker(catalog, choice);
  openForm({
    title,
    content: picker.content,
    action: 'Apply',
    submit: () => apply(picker.finish()),
    className: 'picker',
  });
}

class Picker {
  #query = h('input', {
    type: 'search',
    class: 'grow',
    placeholder: 'Search; Enter adds the best match',
    'aria-label': 'Search counters',
  });
  #filter = h('select', { 'aria-label': 'Which counters to list' });
  #formula = h('input', {
    class: 'grow',
    placeholder: 'faults_per_switch = page-faults / context-switches',
    spellcheck: 'false',
  });
  #presets = h('div', { class: 'row chips', role: 'group', 'aria-label': 'Presets' });
  #list = h('div', { class: 'counters' });
  #items = h('div', { class: 'row chips' });
  #favourites = new Set(/** @type {string[]} */ (recall('favourites', [])));
  /** @type {Map<Counter, HTMLInputElement>} */
  #boxes = new Map();
  #counters;
  #choice;

  /**
   * @param {import('./choice.js').Catalog} catalog
   * @param {string[]} choice
   */
  constructor({ counters, presets }, choice) {
    this.#counters = [...counters].sort(byRank);
    this.#choice = choice;
    const subjects = [...new Set(this.#counters.map(topicOf))];
    fill(
      this.#filter,
      ['All', 'Chosen', 'Favourites', ...subjects].map((name) => h('option', {}, name)),
    );
    const offered = presets.filter(({ name }) => counters.some((counter) => isChosen([name], counter)));
    fill(
      this.#presets,
      offered.map((preset) => this.#presetButton(preset)),
    );
    this.#query.oninput = this.#filter.onchange = () => this.#showList();
    this.#query.onkeydown = (event) => {
      if (event.key !== 'Enter' || !this.#query.value.trim()) return;
      event.preventDefault();
      this.#addBestMatch();
    };
    this.#formula.onkeydown = (event) => {
      if (event.key !== 'Enter' || !this.#formula.value.trim()) return;
      event.preventDefault();
      this.finish();
    };
    this.content = [
      h('div', { class: 'row' }, this.#query, this.#filter),
      offered.length > 0 && this.#presets,
      this.#list,
      h(
        'div',
        { class: 'row formula' },
        field('Your own formula', this.#formula),
        button('Add', () => this.finish()),
      ),
      this.#items,
    ];
    this.#showList();
  }

  /** Takes in what is still in the formula field, and gives the choice. */
  finish() {
    this.#choose(splitList(this.#formula.value).reduce(withItem, this.#choice));
    this.#formula.value = '';
    return this.#choice;
  }

  /** The search is then empty, so that a second Enter applies the choice. */
  #addBestMatch() {
    const best = this.#found.find(({ available }) => available !== false);
    if (!best) return;
    if (!isChosen(this.#choice, best)) this.#choice = [...this.#choice, best.name];
    this.#query.value = '';
    this.#showList();
  }

  get #found() {
    const listed = this.#counters.filter((counter) => this.#passesFilter(counter));
    return search(listed, this.#query.value);
  }

  /** @param {{ name: string, description?: string }} preset */
  #presetButton({ name, description }) {
    const toggle = () => this.#choose(this.#choice.includes(name) ? this.#without(name) : [...this.#choice, name]);
    return button(name, toggle, { title: description, value: name });
  }

  /** @param {string} item */
  #without(item) {
    return this.#choice.filter((other) => other !== item);
  }

  /** @param {string[]} choice */
  #choose(choice) {
    this.#choice = choice;
    for (const [counter, box] of this.#boxes) box.checked = isChosen(choice, counter);
    for (const chip of this.#presets.querySelectorAll('button')) chip.ariaPressed = String(choice.includes(chip.value));
    const chips = choice.slice(-MOST_ITEMS_SHOWN).map((item) =>
      button([h('span', {}, item), icon('close')], () => this.#choose(this.#without(item)), {
        'aria-label': `Drop ${item}`,
      }),
    );
    const count = plural(this.#counters.filter((counter) => isChosen(choice, counter)).length, 'counter');
    const more = choice.length > chips.length && `and ${choice.length - chips.length} more`;
    const clear = choice.length > 1 && button('Clear', () => this.#choose([]), { class: 'quiet' });
    fill(this.#items, h('span', { class: 'muted' }, `${count} chosen`), chips, more, clear);
  }

  /** @param {Counter} counter */
  #passesFilter(counter) {
    const filter = this.#filter.value;
    if (filter === 'Chosen') return isChosen(this.#choice, counter);
    if (filter === 'Favourites') return this.#favourites.has(counter.name);
    return filter === 'All' || filter === topicOf(counter);
  }

  #showList() {
    const found = this.#found;
    const favourite = found.filter(({ name }) => this.#favourites.has(name));
    const others = found.filter(({ name }) => !this.#favourites.has(name));
    const groups = [...groupBy(others, headingOf)];
    const isUsable = (/** @type {[string, Counter[]]} */ [, group]) =>
      Number(group.some(({ available }) => available !== false));
    groups.sort((a, b) => isUsable(b) - isUsable(a));
    if (favourite.length > 0) groups.unshift(['Favourites', favourite]);
    this.#boxes.clear();
    const rows = groups.map(([heading, group]) => [
      h('h3', {}, heading),
      ...group.map((counter) => this.#row(counter)),
    ]);
    fill(this.#list, rows, found.length === 0 && h('p', { class: 'empty muted' }, 'No counter matches.'));
    this.#list.scrollTop = 0;
    this.#choose(this.#choice);
  }

  /** @param {Counter} counter */
  #row(counter) {
    const { name, description, formula, available, reason, remedy } = counter;
    const onchange = () => this.#choose(toggled(this.#choice, counter, this.#counters));
    const box = h('input', { type: 'checkbox', disabled: available === false, onchange });
    const star = iconButton('star', `Favourite ${name}`, () => {
      if (!this.#favourites.delete(name)) this.#favourites.add(name);
      star.ariaPressed = String(this.#favourites.has(name));
      remember('favourites', [...this.#favourites]);
    });
    star.ariaPressed = String(this.#favourites.has(name));
    this.#boxes.set(counter, box);
    return h(
      'div',
      { class: available === false ? 'counter unavailable' : 'counter' },
      h('label', {}, box, h('b', {}, name), h('span', { class: 'muted' }, valueUnit(counter))),
      star,
      description && h('p', { class: 'muted' }, description),
      formula && h('p', { class: 'muted' }, h('code', {}, `= ${formula}`)),
      available === false && notice({ message: `Unavailable: ${reason}`, hint: remedy }),
    );
  }
}
