// The dialog that shows which runs will be compared with which.
import { address } from '../core/address.js';
import { formatDate } from '../core/format.js';
import { openForm } from '../ui/dialogs.js';
import { button, h, table } from '../ui/dom.js';
import { nameOf } from './actions.js';
import { guessSides } from './listing.js';

/** @param {import('../core/types.js').SessionRow[]} sessions */
export function openSides(sessions) {
  const { byAge, base } = guessSides(sessions);
  const rows = byAge.map((session) => {
    /** @type {(side: string, checked: boolean) => HTMLInputElement} */
    const radio = (side, checked) =>
      h('input', { type: 'radio', name: `side-${session.id}`, checked, 'aria-label': `${nameOf(session)} as ${side}` });
    return { session, base: radio('base', base.includes(session)), new: radio('new', !base.includes(session)) };
  });
  const idsOf = (/** @type {'base' | 'new'} */ side) =>
    rows.filter((row) => row[side].checked).map(({ session }) => session.id);
  function submit() {
    if (!idsOf('base').length || !idsOf('new').length) throw new Error('each side needs at least one session');
    location.hash = address('/compare', { base: idsOf('base'), new: idsOf('new') });
  }
  const swap = () => rows.forEach((row) => (row[row.base.checked ? 'new' : 'base'].checked = true));
  const cells = rows.map((row) => [row.base, row.new, nameOf(row.session), formatDate(row.session.started_at)]);
  const content = [
    h('div', { class: 'listed' }, table('Sides', ['Base', 'New', 'Name', 'Started'], cells)),
    h('div', {}, button('Swap the sides', swap)),
  ];
  openForm({ title: 'Compare New against Base', content, action: 'Compare', submit });
}
