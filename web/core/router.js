// Pages and their view state, both held in the URL's hash: #/PATH?PARAMS.
import { h } from '../ui/dom.js';
import { pageError } from '../ui/notices.js';
import { changedHash, parseHash } from './address.js';
import { checkConnection, isConnectionError } from './api.js';
import { onReconnection } from './connection.js';
import { takeTokenFromUrl } from './token.js';

/**
 * @typedef {'link' | 'click' | 'history'} Arrival By an address from outside, from another page, or by back,
 *   forward or reload, where the URL is all there is to know.
 *
 * @typedef {object} Visit
 * @property {Arrival} arrival
 * @property {URLSearchParams} params
 * @property {string} id What the path names, as in /sessions/ID.
 * @property {AbortSignal} signal Aborts when the user leaves.
 *
 * @typedef {(params: URLSearchParams, arrival: Arrival) => unknown} Update
 *
 * @typedef {(root: HTMLElement, visit: Visit) => Promise<Update | void> | Update | void} Mount
 *   Fills `root`; what it throws is shown instead. When only the params change (back, forward, a link), a page
 *   that gave an Update has that called, and any other is mounted afresh.
 *
 * @typedef {{ path: RegExp, tab: string, title: string, load: () => Promise<{ mount: Mount }> }} Page
 */

/** Marks the entries of the history that a page has shown. */
const SEEN = { seen: true };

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
  const hash = changedHash(location.hash, changes);
  if (hash !== (location.hash || '#/')) history[push ? 'pushState' : 'replaceState'](SEEN, '', hash);
}

/** @param {string} path Another name for the page that is open. */
export const setPath = (path) => history.replaceState(SEEN, '', location.hash.replace(/^[^?]*/, `#${path}`));

/** @param {Page[]} pages */
export function startRouter(pages) {
  /** @type {{ path: string, leaving: AbortController, update?: Update | void } | undefined} */
  let current;

  let clicked = '';

  async function show() {
    const { path, params } = parseHash(location.hash);
    const arrival = history.state?.seen ? 'history' : clicked === location.hash ? 'click' : 'link';
    clicked = '';
    history.replaceState(SEEN, '');
    if (current?.path === path && current.update) return current.update(params, arrival);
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
      visit.update = await mount(root, { params, arrival, signal, id: path.match(page.path)?.[1] ?? '' });
    } catch (error) {
      if (signal.aborted) return;
      visit.leaving.abort();
      visit.leaving = new AbortController();
      // It is a first visit still.
      if (arrival !== 'history') history.replaceState(null, '');
      if (isConnectionError(error)) onReconnection(show, visit.leaving.signal);
      root.replaceChildren(pageError(error));
    }
  }

  addEventListener('click', (event) => {
    const link = /** @type {Element} */ (event.target).closest?.('a');
    clicked = link?.hash ?? '';
    // A page that is open keeps its state when its own tab is clicked.
    if (current?.update && link?.closest('.top') && clicked === `#${current.path}`) event.preventDefault();
  });
  addEventListener('hashchange', ({ oldURL }) => (takeTokenFromUrl(new URL(oldURL).hash) ? checkConnection() : show()));
  takeTokenFromUrl('#/');
  show();
}
