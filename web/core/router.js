// Pages and their view state, both held in the URL's hash: #/PATH?PARAMS.
import { h } from '../ui/dom.js';
import { pageError } from '../ui/notices.js';
import { address, parseHash } from './address.js';
import { takeTokenFromUrl } from './token.js';

/**
 * @typedef {object} Visit
 * @property {URLSearchParams} params
 * @property {string} id What the path names, as in /sessions/ID.
 * @property {AbortSignal} signal Aborts when the user leaves.
 *
 * @typedef {(params: URLSearchParams) => void} Update
 *
 * @typedef {(root: HTMLElement, visit: Visit) => Promise<Update | void> | Update | void} Mount
 *   Fills `root`; what it throws is shown instead. When only the params change (back, forward, a link), a page
 *   that gave an Update has that called, and any other is mounted afresh.
 *
 * @typedef {{ path: RegExp, tab: string, title: string, load: () => Promise<{ mount: Mount }> }} Page
 */

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · hwscope`;
}

/**
 * Writes view state into the URL without telling the page. An empty value removes its key.
 * @param {import('./address.js').Query} changes
 * @param {{ push?: boolean }} [options] `push` makes a step for the back button.
 */
export function setParams(changes, { push = false } = {}) {
  const { path, params } = parseHash(location.hash);
  const hash = `#${address(path, { ...Object.fromEntries(params), ...changes })}`;
  if (hash !== (location.hash || '#/')) history[push ? 'pushState' : 'replaceState'](null, '', hash);
}

/** @param {Page[]} pages */
export function startRouter(pages) {
  /** @type {{ path: string, leaving: AbortController, update?: Update | void } | undefined} */
  let current;

  async function show() {
    takeTokenFromUrl();
    const { path, params } = parseHash(location.hash);
    if (current?.path === path && current.update) return current.update(params);
    current?.leaving.abort();
    const visit = (current = /** @type {NonNullable<typeof current>} */ ({ path, leaving: new AbortController() }));
    const { signal } = visit.leaving;
    const page = pages.find((candidate) => candidate.path.test(path));
    const root = h('div', { class: 'page' });
    document.querySelector('main')?.replaceChildren(root);
    for (const tab of document.querySelectorAll('.top nav a'))
      tab.ariaCurrent = tab.getAttribute('href') === page?.tab ? 'page' : null;
    setTitle(page?.title ?? 'No such page');
    try {
      if (!page) throw new Error(`there is no page at ${path}`);
      const { mount } = await page.load();
      signal.throwIfAborted();
      visit.update = await mount(root, { params, signal, id: path.match(page.path)?.[1] ?? '' });
    } catch (error) {
      visit.leaving.abort();
      root.replaceChildren(pageError(error));
    }
  }

  // A page that is open keeps its state when its own tab is clicked.
  document.querySelector('.top')?.addEventListener('click', (event) => {
    const link = /** @type {Element} */ (event.target).closest('a');
    if (current?.update && link?.hash === `#${current.path}`) event.preventDefault();
  });
  addEventListener('hashchange', show);
  show();
}
