import { button, h } from './dom.js';
import { iconButton } from './icons.js';
import { errorNotice } from './notices.js';

/**
 * Shows a modal dialog, which removes itself once closed.
 * @param {string} title
 * @param {import('./dom.js').Child} content
 * @param {{ className?: string, lasting?: boolean }} [options] A lasting one stays when the page changes.
 */
export function openDialog(title, content, { className, lasting = false } = {}) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { class: className, 'aria-label': title, onclose: () => dialog.remove() },
    h('h2', {}, title),
    content,
    h(
      'div',
      { class: 'dismiss' },
      iconButton('close', 'Close', () => dialog.close()),
    ),
  );
  ((!lasting && document.querySelector('.page')) || document.body).append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A form in a dialog. It stays open, with what was typed and the error, if `submit` throws.
 * @param {object} options
 * @param {string} options.title
 * @param {import('./dom.js').Child} options.content
 * @param {string} options.action The label of the button that submits.
 * @param {() => unknown} options.submit
 * @param {boolean} [options.danger] Starts with the focus on Cancel.
 * @param {string} [options.className]
 * @param {boolean} [options.lasting]
 */
export function openForm({ title, content, action, submit, danger = false, ...options }) {
  const failure = h('div');
  const confirm = h('button', { class: danger ? 'danger' : 'primary' }, action);
  const cancel = button('Cancel', () => dialog.close(), { autofocus: danger });
  let busy = false;
  async function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      failure.replaceChildren(errorNotice(error));
    }
    busy = false;
  }
  const form = h('form', { onsubmit }, content, failure, h('div', { class: 'row end' }, cancel, confirm));
  const dialog = openDialog(title, form, options);
  return dialog;
}
