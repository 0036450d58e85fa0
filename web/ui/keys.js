// Keyboard shortcuts, and the list of them.
import { openDialog } from './dialogs.js';
import { h } from './dom.js';
import { iconButton } from './icons.js';

const HELP = [
  ['W S', 'Zoom in and out at the crosshair'],
  ['A D', 'Move earlier and later'],
  ['0', 'Show everything'],
  ['← →', 'Move the crosshair; with Shift, select a range'],
  ['F', 'Zoom to the selection'],
  ['Esc', 'Clear the selection'],
  ['Drag', 'Select a range for its statistics and diagnosis'],
  ['Ctrl Wheel', 'Zoom (the wheel alone over the time ruler)'],
  ['Shift Drag', 'Move; so does Shift with the wheel'],
  ['P', 'Pause or follow the live charts'],
  ['R', 'Start or stop recording'],
  ['M', 'Drop a marker; with Shift, name it first'],
  ['/', 'Search counters or sessions'],
  ['?', 'This list'],
];

/**
 * Whether a key press is meant for the page rather than for a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const scrolling = event.key?.startsWith('Arrow') ? ', .scroll' : '';
  const typing = `input:not([type=checkbox]), textarea, select, dialog, [popover]${scrolling}`;
  if (event.target instanceof Element && event.target.closest(typing)) return false;
  return !event.ctrlKey && !event.metaKey && !event.altKey;
}

/**
 * @param {Record<string, (event: KeyboardEvent) => unknown>} handlers By `event.key` in lower case.
 * @param {AbortSignal} [signal]
 */
export function onKeys(handlers, signal) {
  function handle(/** @type {KeyboardEvent} */ event) {
    const key = event.key?.toLowerCase();
    if (!Object.hasOwn(handlers, key) || !isShortcut(event)) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith('arrow')) handlers[key](event);
  }
  addEventListener('keydown', handle, { signal });
}

function showKeys() {
  const rows = HELP.map(([keys, meaning]) => [
    h('dt', {}, ...keys.split(' ').map((key) => h('kbd', {}, key))),
    h('dd', {}, meaning),
  ]);
  openDialog('Keys', h('dl', { class: 'facts' }, rows));
}

export function keysButton() {
  onKeys({ '?': showKeys });
  return iconButton('help', 'Keys (?)', showKeys);
}
