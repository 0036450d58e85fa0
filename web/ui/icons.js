import { button } from './dom.js';

const PATHS = {
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1',
  dots: 'M3 7.5v1M8 7.5v1M13 7.5v1',
  download: 'M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10',
  edit: 'M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z',
  fit: 'M2 3v10M14 3v10M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2',
  flag: 'M3.5 14V2.5h9l-2 3 2 3h-9',
  help: 'M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 10M8 13v.1',
  info: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 7.5V11M8 5v.1',
  minus: 'M3 8h10',
  pause: 'M5.5 3v10M10.5 3v10',
  play: 'M4.5 3v10l8-5z',
  plus: 'M3 8h10M8 3v10',
  star: 'M8 2l1.8 4 4.2.4-3.2 2.9 1 4.3L8 11.4l-3.8 2.2 1-4.3L2 6.4 6.2 6z',
  theme: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9',
};

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {keyof typeof PATHS} name */
export const icon = (name) =>
  svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));

/**
 * @param {keyof typeof PATHS} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} [onclick]
 */
export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: 'quiet', 'aria-label': label, title: label });
