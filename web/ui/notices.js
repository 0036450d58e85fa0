// Telling the user: quiet lines, errors, passing toasts, and the label on simulated data.
import { isConnectionError } from '../core/api.js';
import { button, h } from './dom.js';
import { iconButton } from './icons.js';

export const simulatedBadge = () =>
  h('span', { class: 'badge simulated', title: 'The GPU is simulated: these are not measurements' }, 'Simulated');

export const estimateBadge = () => h('span', { class: 'badge', title: 'Inferred, not measured' }, 'estimate');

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

/** @param {unknown} error Of work in the background. A lost connection has its own banner. */
export const backgroundError = (error) => error !== undefined && !isConnectionError(error) && errorNotice(error);

/**
 * Stands in for a page that could not be shown.
 * @param {unknown} error
 */
export function pageError(error) {
  const again = button('Try again', () => location.reload());
  return h('div', { class: 'empty' }, h('h1', {}, 'This page cannot be shown'), backgroundError(error), again);
}

/** @param {import('../core/salvage.js').LeftOut} leftOut */
export const leftOutNotice = ({ item, error }) =>
  notice({ message: `Left out \`${item}\`: ${error.message}`, hint: error.hint }, 'error');

/** @param {boolean} [isAndroid] */
export function checkAdvice(isAndroid) {
  const command = `${isAndroid ? 'adb shell /data/local/tmp/' : ''}hwscope check`;
  return notice({
    message: `Can you trust this device’s numbers? \`${command}\` tries them on known work, in under 20 s`,
    hint: 'if a check fails, add --bundle FILE and send that file with your report',
  });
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
