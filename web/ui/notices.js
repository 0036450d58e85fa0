// Telling the user: quiet lines, errors, passing toasts, and the label on simulated data.
import { ApiError } from '../core/api.js';
import { setToken } from '../core/token.js';
import { button, field, h } from './dom.js';
import { iconButton } from './icons.js';

export const simulatedBadge = () =>
  h('span', { class: 'badge simulated', title: 'The GPU is simulated: these are not measurements' }, 'Simulated');

/** @param {string} text The server's messages start in lower case; a series' name must stay so. */
export const sentence = (text) =>
  text.replace(/^[a-z]+(?=[ ,])(?<!hwscope)/, (word) => word[0].toUpperCase() + word.slice(1));

/**
 * Text in which `commands` stand in backquotes, each with a button that copies it.
 * @param {string} text
 */
export const withCommands = (text) =>
  text.split('`').map((piece, index) => {
    if (index % 2 === 0) return piece;
    return h(
      'span',
      { class: 'command' },
      h('code', {}, piece),
      iconButton('copy', `Copy ${piece}`, () => copy(piece)),
    );
  });

/**
 * One line: what is wrong or missing, then its fix.
 * @param {import('../core/types.js').Message} message
 * @param {'quiet' | 'warning' | 'error'} [tone]
 */
export function notice({ message, hint }, tone = 'quiet') {
  const fix = hint && h('span', { class: 'hint' }, ' — ', withCommands(hint));
  return h('p', { class: `notice ${tone}`, role: tone === 'error' && 'alert' }, withCommands(sentence(message)), fix);
}

/** @param {unknown} error */
export const errorNotice = (error) => notice(error instanceof Error ? error : { message: String(error) }, 'error');

/**
 * Stands in for a page that could not be shown.
 * @param {unknown} error
 */
export function pageError(error) {
  if (error instanceof ApiError && error.status === 401) return tokenForm();
  const again = button('Try again', () => location.reload());
  return h('div', { class: 'empty' }, h('h1', {}, 'This page cannot be shown'), errorNotice(error), again);
}

function tokenForm() {
  const input = h('input', { type: 'password', required: true, autocomplete: 'off' });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    setToken(input.value.replace(/.*token=/, ''));
    location.reload();
  };
  return h(
    'form',
    { class: 'empty', onsubmit },
    h('h1', {}, 'This server asks for its token'),
    h('p', {}, 'Open the second URL that hwscope printed when it started, or paste that URL or its token here.'),
    h('div', { class: 'row' }, field('Token', input), h('button', { class: 'primary' }, 'Continue')),
  );
}

/** @param {import('./dom.js').Child} content */
export function toast(content, ms = 3000) {
  const element = h('div', { class: 'toast' }, content);
  document.getElementById('toasts')?.append(element);
  setTimeout(() => element.remove(), ms);
}

/**
 * For `.catch()` on something that the user asked for. Leaving a page is no failure.
 * @param {unknown} error
 */
export function toastError(error) {
  if (!(error instanceof DOMException && error.name === 'AbortError')) toast(errorNotice(error), 9000);
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast('Copied');
  } catch {
    // Browsers keep the clipboard from plain HTTP pages on any host but localhost.
    prompt('Copy this:', text);
  }
}
