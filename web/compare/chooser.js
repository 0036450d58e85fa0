// The table to choose the sides from. Sessions of one name are repeated runs, and are chosen together.
import { formatCount, formatDate, formatDuration } from '../core/format.js';
import { groupBy } from '../timeline/layout.js';
import { button, fill, h, table } from '../ui/dom.js';
import { simulatedBadge } from '../ui/notices.js';

/** @typedef {import('../core/types.js').SessionRow} SessionRow */

const FIRST_ROWS = 100;
const ADVICE = 'Sessions with one name count as repeated runs. Five a side tell a change from noise.';

/** @param {string} name One that reads as ids, or as a list, has to be marked as a name. */
export const sideFor = (name) => (/^(\d|latest|name:)|,|\.\./i.test(name) ? `name:${name}` : name);

export class Chooser {
  #search = h('input', { type: 'search', placeholder: 'Search names and ids', 'aria-label': 'Search sessions' });
  #list = h('div', { class: 'stack' });
  element = h(
    'section',
    { class: 'card stack' },
    h('div', { class: 'row' }, h('h2', {}, 'Choose two sides'), h('p', { class: 'muted grow' }, ADVICE), this.#search),
    this.#list,
  );
  /** @type {Record<string, string>} */
  #sides = {};
  #groups;
  #choose;

  /**
   * @param {SessionRow[]} sessions
   * @param {(changes: Record<string, string>) => void} choose
   */
  constructor(sessions, choose) {
    this.#groups = [...groupBy(sessions, ({ name }) => name).values()];
    this.#choose = choose;
    this.#search.oninput = () => this.#showList(FIRST_ROWS);
    this.#showList(FIRST_ROWS);
  }

  /** @param {Record<string, string>} sides */
  showChosen(sides) {
    this.#sides = sides;
    for (const choice of this.#list.querySelectorAll(/** @type {'button'} */ ('.choices button')))
      choice.className = sides[choice.name] === choice.value ? 'primary' : '';
  }

  /** @param {number} count */
  #showList(count) {
    const typed = this.#search.value.trim().toLowerCase();
    const found = this.#groups.filter((runs) =>
      runs.some(({ id, name }) => name.toLowerCase().includes(typed) || String(id) === typed),
    );
    const rows = found.slice(0, count).map((runs) => this.#row(runs));
    const more = found.length > count && `Show more (${formatCount(found.length - count)} left)`;
    fill(
      this.#list,
      table('Sessions by name', ['Side', 'Name', '>Runs', '>Length', 'Latest'], rows),
      more && button(more, () => this.#showList(4 * count), { class: 'quiet' }),
    );
    this.showChosen(this.#sides);
  }

  /** @param {SessionRow[]} runs */
  #row(runs) {
    const [{ id, name, duration_ms: length, started_at: startedAt }] = runs;
    const value = runs.length === 1 ? String(id) : sideFor(name);
    const choices = Object.entries({ base: 'Base', new: 'New' }).map(([key, label]) =>
      button(label, () => this.#choose({ [key]: value }), { 'aria-label': `${name} as ${key}`, name: key, value }),
    );
    const title = [name, ' ', runs.some(({ simulated }) => simulated) && simulatedBadge()];
    return [
      h('div', { class: 'row choices' }, choices),
      title,
      runs.length,
      formatDuration(length),
      formatDate(startedAt),
    ];
  }
}
