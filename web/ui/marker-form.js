import { formatTime } from '../core/format.js';
import { openForm } from './dialogs.js';
import { h } from './dom.js';

/**
 * Asks for a marker's text. Its time was fixed before, so that typing does not shift it.
 * @param {import('../core/types.js').Marker} marker With the text to suggest.
 * @param {(marker: import('../core/types.js').Marker) => unknown} add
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
