// The list of stored sessions. Its search and its choice stand in the URL.
import { listParam } from '../core/address.js';
import { get } from '../core/api.js';
import { formatCount, plural } from '../core/format.js';
import { every, onceSettled, oneAtATime } from '../core/latest.js';
import { setParams } from '../core/router.js';
import { button, fill, h, keep, setText, table } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { onKeys } from '../ui/keys.js';
import { backgroundError, checkAdvice, notice } from '../ui/notices.js';
import { confirmDeletion, nameOf, openEditor, openTagger } from './actions.js';
import { importer } from './importing.js';
import { Row } from './row.js';
import { openSides } from './sides.js';

/** @typedef {import('../core/types.js').SessionRow} SessionRow */

const PAGE_LENGTH = 100;
const REFRESH_MS = 3000;
const MOST_CHIPS = 12;
const HEADINGS = ['', 'Name', 'Started', '>Length', '>Interval', '>Samples', '>Id', '>Actions'];

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, signal }) {
  const page = new SessionsPage(params, signal);
  await page.load();
  fill(root, page.content);
}

class SessionsPage {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search names, notes, tags and ids',
    'aria-label': 'Search sessions',
  });
  #count = h('span', { class: 'muted grow', role: 'status' });
  #chips = h('div', { class: 'row chips chosen', role: 'group', 'aria-label': 'Chosen, but not listed' });
  #failure = h('div', { class: 'outcome' });
  #all = h('input', { type: 'checkbox', 'aria-label': 'Choose all' });
  #table = table('Sessions', HEADINGS, []);
  #nothing = h('div');
  #more = button('', () => this.#showMore(), { class: 'quiet' });
  #clear = button('Clear the choice', () => this.#choose([...this.#chosenIds], false), { class: 'quiet link' });
  #tag = button('Tag', () => openTagger(this.#chosen, this.#refresh));
  #delete = button('Delete', () => confirmDeletion(this.#chosen, this.#refresh));
  #compare = button('Compare', () => openSides(this.#chosen), {
    class: 'primary',
    title: 'Choose the runs to compare first',
  });
  /** @type {SessionRow[]} What the search has found. */
  #found = [];
  /** @type {SessionRow[]} Those and, so that both sides of a comparison can be looked up, any that are chosen. */
  #known = [];
  /** @type {Map<number, Row>} */
  #rows = new Map();
  #length = PAGE_LENGTH;
  #lastClicked = 0;
  #chosenIds;
  #signal;

  /**
   * @param {URLSearchParams} params
   * @param {AbortSignal} signal
   */
  constructor(params, signal) {
    this.#signal = signal;
    this.#chosenIds = new Set(listParam(params, 'chosen').map(Number));
    this.#search.value = params.get('search') ?? '';
    const searchNow = () => {
      this.#length = PAGE_LENGTH;
      this.#refresh();
    };
    this.#search.oninput = onceSettled(searchNow, 100, signal);
    this.#all.onchange = () =>
      this.#choose(
        this.#found.map(({ id }) => id),
        this.#all.checked,
      );
    this.#table.querySelector('th')?.append(this.#all);
    onKeys({ '/': () => this.#search.focus() }, signal);
    every(() => document.hidden || document.querySelector('dialog, .menu') || this.#refresh(), REFRESH_MS, signal);

    const { controls, failures } = importer(this.#refresh, signal);
    const buttons = [this.#tag, this.#delete, this.#compare];
    const bar = h(
      'div',
      { class: 'row' },
      h('h1', {}, 'Sessions'),
      this.#count,
      this.#clear,
      this.#search,
      controls,
      buttons,
    );
    const list = h('div', { class: 'card sessions' }, this.#table, this.#nothing, this.#more);
    this.content = [h('div', { class: 'stack sessions-bar' }, bar, this.#chips), this.#failure, failures, list];
  }

  get #chosen() {
    return this.#known.filter(({ id }) => this.#chosenIds.has(id));
  }

  async load() {
    const search = this.#search.value.trim();
    // Any refresh takes up what has been typed, so the URL follows here.
    if (!this.#signal.aborted) setParams({ search });
    /** @type {(text: string) => Promise<SessionRow[]>} */
    const find = async (text) => (await get('/sessions', { search: text }, this.#signal)).sessions;
    const [found, all] = await Promise.all([find(search), search && find('')]);
    [this.#found, this.#known] = [found, all || found];
    this.#chosenIds = new Set(this.#chosen.map(({ id }) => id));
    this.#showList();
  }

  #refresh = oneAtATime(() =>
    this.load().then(
      () => fill(this.#failure),
      (error) => fill(this.#failure, backgroundError(error)),
    ),
  );

  #showMore() {
    this.#length *= 4;
    this.#showList();
  }

  #showList() {
    const listed = this.#found.slice(0, this.#length);
    this.#rows = new Map(listed.map((session) => [session.id, this.#rows.get(session.id) ?? this.#newRow(session)]));
    for (const session of listed) this.#rows.get(session.id)?.show(session);
    const elements = [...this.#rows.values()].map(({ element }) => element);
    keep(/** @type {Element} */ (this.#table.querySelector('tbody')), elements);
    this.#table.hidden = listed.length === 0;
    this.#more.hidden = listed.length === this.#found.length;
    setText(this.#more, `Show more (${formatCount(this.#found.length - listed.length)} left)`);
    const empty = this.#known.length === 0 ? NO_SESSIONS : NO_MATCH;
    keep(this.#nothing, listed.length === 0 ? [empty] : []);
    this.#showChoice();
  }

  /** @param {SessionRow} session */
  #newRow(session) {
    return new Row(session, {
      choose: ({ shiftKey }) => this.#toggle(session.id, shiftKey),
      edit: (current) => openEditor(current, this.#refresh),
      delete: (current) => confirmDeletion([current], this.#refresh),
    });
  }

  /**
   * @param {number} id
   * @param {boolean} isRange Whether the rows from the last one clicked go with it.
   */
  #toggle(id, isRange) {
    const ids = [...this.#rows.keys()];
    const ends = [id, isRange && this.#rows.has(this.#lastClicked) ? this.#lastClicked : id].map((end) =>
      ids.indexOf(end),
    );
    this.#lastClicked = id;
    this.#choose(ids.slice(Math.min(...ends), Math.max(...ends) + 1), !this.#chosenIds.has(id));
  }

  /**
   * @param {number[]} ids
   * @param {boolean} isChosen
   */
  #choose(ids, isChosen) {
    for (const id of ids) this.#chosenIds[isChosen ? 'add' : 'delete'](id);
    this.#showChoice();
  }

  #showChoice() {
    const { size } = this.#chosenIds;
    const foundChosen = this.#found.filter(({ id }) => this.#chosenIds.has(id)).length;
    if (!this.#signal.aborted) setParams({ chosen: [...this.#chosenIds] });
    for (const [id, { box }] of this.#rows) box.checked = this.#chosenIds.has(id);
    this.#all.checked = foundChosen > 0 && foundChosen === this.#found.length;
    this.#all.indeterminate = foundChosen > 0 && !this.#all.checked;
    setText(this.#count, plural(this.#found.length, 'session') + (size > 0 ? `, ${size} chosen` : ''));
    this.#compare.disabled = size < 2;
    this.#tag.disabled = this.#delete.disabled = this.#clear.hidden = size < 1;
    this.#showUnlisted(this.#chosen.filter(({ id }) => !this.#rows.has(id)));
  }

  /** @param {SessionRow[]} sessions Chosen, though the search hides them. */
  #showUnlisted(sessions) {
    const chips = sessions.slice(0, MOST_CHIPS).map((session) =>
      button([h('span', {}, nameOf(session)), icon('close')], () => this.#choose([session.id], false), {
        'aria-label': `Drop ${nameOf(session)}`,
        value: session.id,
      }),
    );
    const more = sessions.length > chips.length && h('span', {}, `and ${sessions.length - chips.length} more`);
    const next = h('div', {}, h('span', { class: 'muted' }, 'Also chosen'), chips, more);
    this.#chips.hidden = sessions.length === 0;
    if (next.innerHTML !== this.#chips.innerHTML) fill(this.#chips, [...next.children]);
  }
}

const NO_MATCH = h('p', { class: 'empty muted' }, 'No session matches.');
const NO_SESSIONS = h(
  'div',
  { class: 'empty' },
  h('h2', {}, 'No sessions yet'),
  h('p', {}, 'Press Record on ', h('a', { href: '#/' }, 'the Live page'), '.'),
  notice({ message: 'Or record from a shell', hint: '`hwscope record --duration 5s`' }),
  checkAdvice(),
);
