// A session's row in the list. It keeps its controls for as long as the session is listed, and so the focus.
import { hasLoss, lossWords } from '../core/describe.js';
import { formatCount, formatDate, formatDuration } from '../core/format.js';
import { fill, h, setText } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { withMenu } from '../ui/menu.js';
import { badgesOf, exportActions, nameOf } from './actions.js';

/** @typedef {import('../core/types.js').SessionRow} SessionRow */

export class Row {
  box = h('input', { type: 'checkbox' });
  #link = h('a');
  #badges = h('span', { class: 'row' });
  #notes = h('p', { class: 'notes muted' });
  #figures = [false, true, true, true, true].map((isNumber) => h('td', { class: isNumber && 'number' }));
  #buttons;
  #session;
  #shown = '';

  /**
   * @param {SessionRow} session
   * @param {Record<'edit' | 'delete', (session: SessionRow) => unknown> & { choose: (event: MouseEvent) => unknown }} actions
   */
  constructor(session, actions) {
    this.#session = session;
    this.#link.href = `#/sessions/${session.id}`;
    this.box.onclick = actions.choose;
    this.#buttons = {
      Edit: iconButton('edit', '', () => actions.edit(this.#session)),
      Delete: iconButton('trash', '', () => actions.delete(this.#session)),
      Export: withMenu(iconButton('download', ''), () => exportActions(session.id)),
    };
    this.element = h(
      'tr',
      {},
      h('td', {}, this.box),
      h('td', {}, h('div', { class: 'row' }, this.#link, this.#badges), this.#notes),
      this.#figures,
      h('td', { class: 'number' }, Object.values(this.#buttons)),
    );
  }

  /** @param {SessionRow} session */
  show(session) {
    if (JSON.stringify(session) === this.#shown) return;
    [this.#session, this.#shown] = [session, JSON.stringify(session)];
    const name = nameOf(session);
    this.box.ariaLabel = `Choose ${name}`;
    for (const [verb, button] of Object.entries(this.#buttons)) button.title = button.ariaLabel = `${verb} ${name}`;
    setText(this.#link, name);
    fill(
      this.#badges,
      badgesOf(session),
      hasLoss(session.lost) && h('span', { class: 'lost' }, lossWords(session.lost)),
    );
    setText(this.#notes, session.notes ?? '');
    const lengths = [session.duration_ms, session.interval_ms].map(formatDuration);
    const figures = [formatDate(session.started_at), ...lengths, formatCount(session.samples), String(session.id)];
    figures.forEach((text, column) => setText(this.#figures[column], text));
  }
}
