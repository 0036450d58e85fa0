import { h } from './dom.js';
import { toastError } from './notices.js';

/** @typedef {{ label: string, run: () => unknown }} Action */

/**
 * Makes a button open a menu.
 * @param {HTMLButtonElement} opener
 * @param {() => Action[]} actions
 */
export function withMenu(opener, actions) {
  opener.ariaHasPopup = 'menu';
  opener.addEventListener('click', () => openMenu(opener, actions()));
  return opener;
}

/**
 * @param {HTMLElement} opener
 * @param {Action[]} actions
 */
function openMenu(opener, actions) {
  const items = actions.map(({ label, run }) => {
    function onclick() {
      menu.hidePopover();
      opener.focus();
      Promise.resolve().then(run).catch(toastError);
    }
    return h('button', { type: 'button', role: 'menuitem', onclick }, label);
  });
  function onkeydown(/** @type {KeyboardEvent} */ event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Tab') menu.hidePopover();
    if (!step) return;
    event.preventDefault();
    items.at((items.findIndex((item) => item === event.target) + step) % items.length)?.focus();
  }
  const ontoggle = (/** @type {ToggleEvent} */ event) => event.newState === 'closed' && menu.remove();
  /** @type {HTMLElement} */
  const menu = h('div', { class: 'menu', role: 'menu', popover: 'auto', onkeydown, ontoggle }, items);
  opener.after(menu);
  menu.showPopover();
  const { left, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${Math.max(4, Math.min(left, innerWidth - menu.offsetWidth - 16))}px`;
  menu.style.top = `${Math.max(4, Math.min(bottom + 4, innerHeight - menu.offsetHeight - 4))}px`;
  items[0]?.focus();
}
