// Building elements. Strings only ever become text nodes, so users' text cannot turn into markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * h('a', { href: '#/', onclick: go }, 'Live'). Attributes and children that are false or null are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const present = children.flat(2).filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Like fill(), but children that stay are not taken out, which would lose the focus or a click under way.
 * @param {Element} element
 * @param {Element[]} children
 */
export function keep(element, children) {
  const wanted = new Set(children);
  const focused = document.activeElement;
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of children)
    if (child === next) next = child.nextElementSibling;
    else element.insertBefore(child, next);
  if (focused instanceof HTMLElement && element.contains(focused)) focused.focus({ preventScroll: true });
}

/**
 * Leaves the page alone when the text is the same, which most live updates are.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} [onclick]
 * @param {Attributes} [attributes]
 */
export const button = (label, onclick, attributes) => h('button', { type: 'button', onclick, ...attributes }, label);

/**
 * A control with its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h('label', { class: 'field' }, h('span', {}, label), control);

/**
 * A table that scrolls sideways on a narrow screen. Columns whose heading starts with ">" hold numbers.
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  const align = headings.map((heading) => ({ class: heading.startsWith('>') && 'number' }));
  const head = headings.map((heading, column) => h('th', align[column], heading.replace(/^>/, '')));
  const body = rows.map((row) => h('tr', {}, ...row.map((cell, column) => h('td', align[column], cell))));
  return h(
    'div',
    { class: 'scroll', role: 'region', 'aria-label': label, tabindex: 0 },
    h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)),
  );
}

/**
 * A table's first rows, and the rest on request, or when it is printed.
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function foldedTable(label, headings, rows, first = 8) {
  const element = h('div');
  const more = rows.length - first;
  const unfold = () => fill(element, table(label, headings, rows));
  const rest = more > 0 && button(`Show ${more} more ${more === 1 ? 'row' : 'rows'}`, unfold, { class: 'quiet more' });
  fill(element, table(label, headings, rows.slice(0, first)), rest);
  return element;
}

/**
 * Gives a list its choices, each a value and its words. `current` is among them, right or wrong. A list that the user
 * has open is left alone while its values are the same.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices
 * @param {string} current
 */
export function offer(select, choices, current) {
  const all = choices.some(([value]) => value === current) ? choices : [...choices, [current, current]];
  const known = new Set([...select.options].map(({ value }) => value));
  if (known.size !== all.length || all.some(([value]) => !known.has(value)))
    fill(
      select,
      all.map(([value, words]) => h('option', { value }, words)),
    );
  select.value = current;
}
