// What can be done to stored sessions, from the list and from a session's page.
import { api } from '../core/api.js';
import { plural } from '../core/format.js';
import { openForm } from '../ui/dialogs.js';
import { field, h } from '../ui/dom.js';
import { download } from '../ui/download.js';
import { simulatedBadge } from '../ui/notices.js';
import { tagsFrom } from './listing.js';

/** @typedef {import('../core/types.js').SessionRow} SessionRow */

const FORMATS = [
  ['csv', 'CSV'],
  ['json', 'JSON'],
  ['perfetto', 'Perfetto trace'],
  ['sqlite', 'SQLite rows'],
  ['html', 'HTML report'],
  ['hwscope', 'hwscope file, for import'],
];

/** @param {SessionRow} session */
export const nameOf = ({ id, name }) => name || `Session ${id}`;

/** @param {SessionRow} session */
export const badgesOf = ({ state, simulated, tags }) => [
  state !== 'complete' && h('span', { class: `badge ${state}` }, state),
  simulated && simulatedBadge(),
  ...tags.map((tag) => h('span', { class: 'badge tag' }, tag)),
];

/**
 * @param {number} id
 * @param {import('../core/address.js').Query | null} [range] The hwscope format is always whole.
 * @returns {import('../ui/menu.js').Action[]}
 */
export const exportActions = (id, range) =>
  FORMATS.map(([format, name]) => {
    const part = format === 'hwscope' ? null : range;
    return {
      label: `Export ${part ? 'selection ' : ''}as ${name}`,
      run: () => download(`/sessions/${id}/export`, { format, ...part }),
    };
  });

/**
 * @param {SessionRow} session
 * @param {() => unknown} onSaved
 */
export function openEditor(session, onSaved) {
  const name = h('input', { value: session.name, required: true });
  const tags = h('input', { value: session.tags.join(', '), placeholder: 'Separated by commas' });
  const notes = h('textarea', { rows: 4 }, session.notes);
  async function submit() {
    await api('PATCH', `/sessions/${session.id}`, {
      body: { name: name.value, notes: notes.value, tags: tagsFrom(tags.value) },
    });
    await onSaved();
  }
  const content = h('div', { class: 'stack' }, field('Name', name), field('Tags', tags), field('Notes', notes));
  openForm({ title: `Edit session ${session.id}`, content, action: 'Save', submit });
  name.select();
}

/**
 * @param {SessionRow[]} sessions
 * @param {() => unknown} onDeleted
 */
export function confirmDeletion(sessions, onDeleted) {
  const left = [...sessions];
  async function submit() {
    for (; left.length > 0; left.shift()) await api('DELETE', `/sessions/${left[0].id}`);
    await onDeleted();
  }
  const title = `Delete ${sessions.length === 1 ? `“${nameOf(sessions[0])}”` : plural(sessions.length, 'session')}?`;
  openForm({
    title,
    content: h('p', {}, 'The samples and markers go too. This cannot be undone.'),
    action: 'Delete',
    submit,
    danger: true,
  });
}
