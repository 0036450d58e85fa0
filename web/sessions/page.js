// The list of stored sessions.
import { api, get } from '../core/api.js';
import { formatCount, formatDate, formatDuration, plural } from '../core/format.js';
import { every, onceSettled, oneAtATime } from '../core/latest.js';
import { setParams } from '../core/router.js';
import { button, fill, h, table } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { onKeys } from '../ui/keys.js';
import { withMenu } from '../ui/menu.js';
import { errorNotice, notice, toast } from '../ui/notices.js';
import { badgesOf, confirmDeletion, exportActions, nameOf, openEditor } from './actions.js';
import { compareLink } from './listing.js';

/** @typedef {import('../core/types.js').SessionRow} SessionRow */

const PAGE_LENGTH = 100;
const REFRESH_MS = 3000;
const HEADINGS = ['Choose', 'Name', 'Started', '>Length', '>Interval', '>Samples', '>Id', '>Actions'];

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, signal }) {
  const search = params.get('search') ?? '';
  const { sessions } = await get('/sessions', { search }, signal);
  new SessionsPage(root, search, signal).show(sessions);
}

class SessionsPage {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search names, notes and tags',
    'aria-label': 'Search sessions',
  });
  #count = h('span', { class: 'muted grow', role: 'status' });
  #list = h('div', { class: 'card sessions' });
  #connection = h('div', { class: 'outcome' });
  #imports = h('div', { class: 'outcome stack' });
  #compare = button('Compare', () => (location.hash = compareLink([...this.#chosen.values()])), {
    class: 'primary',
    title: 'Choose the runs to compare first',
  });
  #delete = button('Delete', () => this.#confirmDeletion([...this.#chosen.values()]));
  /** @type {Map<number, SessionRow>} It outlasts searches, so that both sides of a comparison can be looked up. */
  #chosen = new Map();
  /** @type {SessionRow[]} */
  #sessions = [];
  #length = PAGE_LENGTH;
  #drawn = '';
  #signal;

  /**
   * @param {HTMLElement} root
   * @param {string} search
   * @param {AbortSignal} signal
   */
  constructor(root, search, signal) {
    this.#signal = signal;
    this.#search.value = search;
    const searchNow = () => {
      setParams({ search: this.#search.value.trim() });
      this.#length = PAGE_LENGTH;
      this.#refresh();
    };
    this.#search.oninput = onceSettled(searchNow, 100, signal);
    onKeys({ '/': () => this.#search.focus() }, signal);
    every(() => document.hidden || root.querySelector('dialog, .menu') || this.#refresh(), REFRESH_MS, signal);

    const files = h('input', { type: 'file', multiple: true, hidden: true });
    files.onchange = () => this.#import([...(files.files ?? [])]).then(() => (files.value = ''));
    const drop = (/** @type {DragEvent} */ event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') this.#import([...event.dataTransfer.files]);
    };
    addEventListener('dragover', drop, { signal });
    addEventListener('drop', drop, { signal });
    const importer = button('Import', () => files.click(), {
      title: 'Files exported in the hwscope format; or drop them here',
    });
    const bar = h(
      'div',
      { class: 'row' },
      h('h1', {}, 'Sessions'),
      this.#count,
      this.#search,
      importer,
      this.#delete,
      this.#compare,
      files,
    );
    fill(root, bar, this.#connection, this.#imports, this.#list);
  }

  #refresh = oneAtATime(async () => {
    try {
      this.show((await get('/sessions', { search: this.#search.value.trim() }, this.#signal)).sessions);
      fill(this.#connection);
    } catch (error) {
      fill(this.#connection, errorNotice(error));
    }
  });

  /** @param {SessionRow[]} sessions */
  show(sessions) {
    const listed = sessions.slice(0, this.#length);
    const drawn = JSON.stringify([listed, sessions.length, this.#search.value === '']);
    this.#sessions = sessions;
    this.#showChoice();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const more = () => {
      this.#length *= 4;
      this.show(this.#sessions);
    };
    const controls = () => [...this.#list.querySelectorAll(/** @type {'a'} */ ('a, button, input'))];
    const focused = controls().findIndex((control) => control === document.activeElement);
    fill(
      this.#list,
      sessions.length === 0
        ? this.#nothing()
        : table(
            'Sessions',
            HEADINGS,
            listed.map((session) => this.#row(session)),
          ),
      sessions.length > listed.length &&
        button(`Show more (${formatCount(sessions.length - listed.length)} left)`, more, { class: 'quiet' }),
    );
    controls()[focused]?.focus({ preventScroll: true });
  }

  #showChoice() {
    const { size } = this.#chosen;
    this.#count.textContent = plural(this.#sessions.length, 'session') + (size > 0 ? `, ${size} chosen` : '');
    this.#compare.disabled = size < 2;
    this.#delete.disabled = size < 1;
  }

  #nothing() {
    if (this.#search.value) return h('p', { class: 'empty muted' }, 'No session matches.');
    const how = notice({ message: 'Or record from a shell', hint: '`hwscope record --duration 5s`' });
    return h(
      'div',
      { class: 'empty' },
      h('h2', {}, 'No sessions yet'),
      h('p', {}, 'Press Record on ', h('a', { href: '#/' }, 'the Live page'), '.'),
      how,
    );
  }

  /** @param {SessionRow} session */
  #row(session) {
    const { id, notes, lost_samples: lost } = session;
    const name = nameOf(session);
    const onchange = () => {
      if (!this.#chosen.delete(id)) this.#chosen.set(id, session);
      this.#showChoice();
    };
    const title = h('div', { class: 'row' }, h('a', { href: `#/sessions/${id}` }, name), badgesOf(session));
    return [
      h('input', { type: 'checkbox', checked: this.#chosen.has(id), 'aria-label': `Choose ${name}`, onchange }),
      [title, notes && h('p', { class: 'notes muted' }, notes)],
      formatDate(session.started_at),
      formatDuration(session.duration_ms),
      formatDuration(session.interval_ms),
      [formatCount(session.samples), lost > 0 && h('span', { class: 'lost' }, ` ${formatCount(lost)} lost`)],
      id,
      [
        iconButton('edit', `Edit ${name}`, () => openEditor(session, this.#refresh)),
        iconButton('trash', `Delete ${name}`, () => this.#confirmDeletion([session])),
        withMenu(iconButton('download', `Export ${name}`), () => exportActions(id)),
      ],
    ];
  }

  /** @param {SessionRow[]} sessions */
  #confirmDeletion(sessions) {
    confirmDeletion(sessions, () => {
      for (const { id } of sessions) this.#chosen.delete(id);
      return this.#refresh();
    });
  }

  /** @param {File[]} files */
  async #import(files) {
    fill(this.#imports);
    for (const file of files) {
      try {
        const session = await api('POST', '/import', { body: file });
        toast(
          session.duplicate
            ? `${file.name} is here already, as session ${session.id}`
            : `Imported “${nameOf(session)}”`,
        );
      } catch (error) {
        const { message, hint } = /** @type {import('../core/api.js').ApiError} */ (error);
        this.#imports.append(notice({ message: `Cannot import ${file.name}: ${message}`, hint }, 'error'));
      }
    }
    await this.#refresh();
  }
}
