// What can be done to stored sessions, from the list and from a session's page.
import { api, get } from '../core/api.js';
import { formatDate, plural } from '../core/format.js';
import { remove } from '../core/stored.js';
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
 * @param {(format: string) => string[] | null} [seriesFor]
 * @returns {import('../ui/menu.js').Action[]}
 */
export const exportActions = (id, range, seriesFor) =>
  FORMATS.map(([format, name]) => {
    const isWhole = format === 'hwscope';
    const part = isWhole ? {} : { ...range, series: seriesFor?.(format) };
    return {
      label: `Export ${range && !isWhole ? 'selection ' : ''}as ${name}`,
      run: () => download(`/sessions/${id}/export`, { format, ...part }),
    };
  });

/**
 * @param {string[]} tags As they are now, which may not be as the user saw them.
 * @param {{ add: string[], drop: string[] }} changes
 */
const changedTags = (tags, { add, drop }) => [...new Set([...tags.filter((tag) => !drop.includes(tag)), ...add])];

/**
 * Saves only what the user changed, and never over what somebody else changed meanwhile without saying so.
 * @param {SessionRow} session
 * @param {() => unknown} onSaved
 */
export function openEditor(session, onSaved) {
  const path = `/sessions/${session.id}`;
  const fields = {
    name: h('input', { value: session.name, required: true }),
    notes: h('textarea', { rows: 4 }, session.notes),
  };
  const tags = h('input', { value: session.tags.join(', '), placeholder: 'Separated by commas' });
  const first = { name: fields.name.value, notes: fields.notes.value, tags: tagsFrom(tags.value) };
  let seen = session;
  async function submit() {
    const before = seen;
    seen = await get(path);
    const edited = /** @type {const} */ (['name', 'notes']).filter((key) => fields[key].value !== first[key]);
    const clashes = edited.filter((key) => seen[key] !== before[key]).map((key) => `its ${key} to “${seen[key]}”`);
    if (clashes.length > 0)
      throw new Error(`somebody else has changed ${clashes.join(' and ')}. Save again to replace that`);
    const typed = tagsFrom(tags.value);
    const add = typed.filter((tag) => !first.tags.includes(tag));
    const drop = first.tags.filter((tag) => !typed.includes(tag));
    const body = {
      ...Object.fromEntries(edited.map((key) => [key, fields[key].value])),
      ...(add.length + drop.length > 0 && { tags: changedTags(seen.tags, { add, drop }) }),
    };
    if (Object.keys(body).length > 0) await api('PATCH', path, { body });
    await onSaved();
  }
  const labelled = [field('Name', fields.name), field('Tags', tags), field('Notes', fields.notes)];
  openForm({
    title: `Edit session ${session.id}`,
    content: h('div', { class: 'stack' }, labelled),
    action: 'Save',
    submit,
  });
  fields.name.select();
}

/** @param {SessionRow[]} sessions */
const titleOf = (sessions) => (sessions.length === 1 ? `“${nameOf(sessions[0])}”` : plural(sessions.length, 'session'));

/** @param {SessionRow[]} sessions */
const namesView = (sessions) =>
  h(
    'ul',
    { class: 'listed', tabindex: 0, 'aria-label': 'Sessions' },
    sessions.map((one) =>
      h('li', {}, nameOf(one), h('span', { class: 'muted' }, ` session ${one.id}, ${formatDate(one.started_at)}`)),
    ),
  );

/**
 * One that fails does not keep the others from their turn.
 * @param {SessionRow[]} sessions
 * @param {(session: SessionRow) => Promise<unknown>} work
 * @param {(done: SessionRow[]) => unknown} onDone
 */
async function forEachSession(sessions, work, onDone) {
  /** @type {Map<SessionRow, Error>} */
  const failures = new Map();
  for (const session of sessions) await work(session).catch((error) => failures.set(session, error));
  await onDone(sessions.filter((session) => !failures.has(session)));
  const reasons = [...failures].map(([session, { message }]) => `“${nameOf(session)}”: ${message}`);
  if (failures.size > 0) throw sessions.length === 1 ? failures.get(sessions[0]) : new Error(reasons.join('; '));
}

/**
 * @param {SessionRow[]} sessions
 * @param {() => unknown} onSaved
 */
export function openTagger(sessions, onSaved) {
  const [add, drop] = [0, 1].map(() => h('input', { placeholder: 'Separated by commas' }));
  /** @param {SessionRow} session */
  async function tag({ id }) {
    const { tags } = await get(`/sessions/${id}`);
    const body = { tags: changedTags(tags, { add: tagsFrom(add.value), drop: tagsFrom(drop.value) }) };
    await api('PATCH', `/sessions/${id}`, { body });
  }
  openForm({
    title: `Tag ${titleOf(sessions)}`,
    content: h(
      'div',
      { class: 'stack' },
      field('Tags to add', add),
      field('Tags to remove', drop),
      namesView(sessions),
    ),
    action: 'Save',
    submit: () => forEachSession(sessions, tag, onSaved),
  });
}

/**
 * @param {SessionRow[]} sessions
 * @param {(gone: SessionRow[]) => unknown} onDeleted
 */
export function confirmDeletion(sessions, onDeleted) {
  openForm({
    title: `Delete ${titleOf(sessions)}?`,
    content: [namesView(sessions), h('p', {}, 'The samples and markers go too. This cannot be undone.')],
    action: 'Delete',
    submit: () => forEachSession(sessions, ({ id }) => remove(`/sessions/${id}`), onDeleted),
    danger: true,
  });
}
