import { fill, h } from '../ui/dom.js';

const element = h('div', { class: 'tooltip', hidden: true, 'aria-hidden': 'true' });
document.body.append(element);

/**
 * Opens towards the middle of the window, so that it is never cut off.
 * @param {{ clientX: number, clientY: number }} pointer
 * @param {string} heading
 * @param {import('../ui/dom.js').Child} content
 */
export function showTooltip({ clientX, clientY }, heading, content) {
  fill(element, h('div', { class: 'muted' }, heading), content);
  const x = clientX > innerWidth / 2 ? `calc(${clientX - 14}px - 100%)` : `${clientX + 14}px`;
  const y = clientY > innerHeight / 2 ? `calc(${clientY - 10}px - 100%)` : `${clientY + 10}px`;
  element.style.transform = `translate(${x}, ${y})`;
  element.hidden = false;
}

export function hideTooltip() {
  element.hidden = true;
}
