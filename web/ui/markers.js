// The dialogs that add, rename and delete markers.
import { formatTime } from '../core/format.js';
import { openForm } from './dialogs.js';
import { h } from './dom.js';
import { iconButton } from './icons.js';

/** @typedef {import('../core/types.js').Marker} Marker */

/** @param {Marker[]} markers The text for one more, which none of them has. */
export function nextMarkerText(markers) {
  let number = markers.filter(({ kind }) => !kind).length + 1;
  while (markers.some(({ text }) => text === `Marker ${number}`)) number++;
  return `Marker ${number}`;
}

/**
 * Asks for a marker's text. Its time was fixed before, so that typing does not shift it.
 * @param {Marker} marker With the text to suggest.
 * @param {(marker: Marker) => unknown} add
 */
export function openMarkerForm({ t, text }, add) {
  const input = h('input', { value: text, required: true, 'aria-label': 'Marker text' });
  openForm({
    title: `Marker at ${formatTime(t, 100)}`,
    content: input,
    action: 'Add',
    submit: () => add({ t, text: input.value }),
  });
  input.select();
}

/**
 * Nothing changes until Save. hwscope's own markers are not offered.
 * @param {Marker[]} markers
 * @param {(marker: Marker, text: string | null) => unknown} change Null deletes.
 */
export function openMarkerEditor(markers, change) {
  const rows = markers.filter(({ kind }) => !kind).map(editorRow);
  async function submit() {
    for (const row of rows) {
      const text = row.input.disabled ? null : row.input.value;
      if (text === row.saved) continue;
      await change(row.marker, text);
      row.saved = text;
    }
  }
  const content = h(
    'div',
    { class: 'stack marker-list' },
    rows.map(({ element }) => element),
    rows.length === 0 && h('p', { class: 'muted' }, 'There are none yet.'),
  );
  openForm({ title: 'Markers', content, action: 'Save', submit });
}

/** @param {Marker} marker */
function editorRow(marker) {
  const time = formatTime(marker.t, 100);
  const input = h('input', { class: 'grow', value: marker.text, required: true, 'aria-label': `Marker at ${time}` });
  const remove = iconButton('trash', `Delete ${marker.text}`, () => {
    input.disabled = !input.disabled;
    remove.ariaPressed = String(input.disabled);
  });
  remove.ariaPressed = 'false';
  const element = h('div', { class: 'row' }, h('span', { class: 'muted' }, time), input, remove);
  return { marker, input, element, saved: /** @type {string | null} */ (input.value) };
}
