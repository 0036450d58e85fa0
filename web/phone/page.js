// The page for the phone's own browser: large live numbers beside the game.
import '../ui/theme.js';
import { api, ApiError, get } from '../core/api.js';
import { targetName } from '../core/describe.js';
import { valueParts } from '../core/format.js';
import { connectLive } from '../core/live.js';
import { recall, remember } from '../core/remembered.js';
import { setToken, takeTokenFromUrl } from '../core/token.js';
import { fill, h } from '../ui/dom.js';
import { errorNotice, notice, simulatedBadge } from '../ui/notices.js';
import { Readings } from './readings.js';

/** Redrawing costs the game time too. */
const REDRAW_MS = 500;

const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/** The browser is another user, so it trades the single-use code in its address for the token. */
async function signIn() {
  takeTokenFromUrl();
  const code = location.hash.match(/^#code=([^&]*)/)?.[1];
  if (code === undefined) return;
  history.replaceState(null, '', location.pathname);
  setToken((await api('POST', '/token', { body: { code } })).token);
}

/**
 * The browser itself is in the foreground, so the list cannot tell which app is the game.
 * @param {HTMLSelectElement} picker
 * @param {string} chosen
 */
async function listApps(picker, chosen) {
  /** @type {{ apps: { name: string }[] }} */
  const { apps } = await get('/apps');
  const names = apps.map(({ name }) => name);
  const packages = names.filter((name) => /^[a-z]\w*(\.[a-z]\w*)+$/i.test(name));
  const listed = new Set(['', chosen, ...(packages.length > 0 ? packages : names)]);
  const option = (/** @type {string} */ name) =>
    h('option', { value: name, selected: name === chosen }, name || 'Choose an app for its frames');
  fill(picker, [...listed].map(option));
}

/** @param {ReturnType<Readings['current']>[number]} reading */
function tile({ name, title, value, unit }) {
  const [number, suffix] = valueParts(value, unit);
  return h('div', { class: 'card', title: name }, h('dt', {}, title), h('dd', {}, h('b', {}, number), suffix));
}

async function show() {
  let app = recall('phone-app', '');
  const picker = h('select', { class: 'grow', 'aria-label': 'App' });
  await listApps(picker, app);
  const recorded = h('span', { class: 'grow muted', hidden: true });
  const badges = h('span', { class: 'row' });
  const problem = h('div', { hidden: true });
  const numbers = h('dl', { class: 'numbers' });
  fill(main, h('div', { class: 'row' }, picker, recorded, badges), problem, numbers);

  /** @type {import('../core/types.js').Feed | undefined} */
  let feed;
  let readings = new Readings([]);
  let drawnAt = -Infinity;

  function draw() {
    drawnAt = performance.now();
    fill(numbers, readings.current().map(tile));
    fill(
      badges,
      readings.isThrottled && h('span', { class: 'badge interrupted' }, 'Throttled'),
      feed?.session && h('span', { class: 'badge recording' }, 'Recording'),
      feed?.simulated && simulatedBadge(),
    );
  }

  /** @param {HTMLElement | null} content */
  function complain(content) {
    fill(problem, content);
    problem.hidden = content === null;
    numbers.classList.toggle('stale', content !== null);
  }

  /** While the server records, everyone gets the recording's feed. @param {import('../core/types.js').Feed} next */
  function begin(next) {
    [feed, readings] = [next, new Readings(next.series)];
    picker.hidden = next.session !== null;
    recorded.hidden = !picker.hidden;
    fill(recorded, targetName(next.settings.target));
    complain(null);
    draw();
  }

  const settings = () => ({ counters: ['overview'], target: app ? { app } : {} });
  const live = connectLive({
    settings,
    signal: new AbortController().signal,
    onConnection: (connected) => connected || complain(notice({ message: 'hwscope does not answer' }, 'warning')),
    onMessage(message) {
      if (message.type === 'feed') begin(message);
      if (message.type === 'error') complain(notice(message.error, 'error'));
      if (message.type !== 'batch') return;
      readings.add(message);
      if (performance.now() - drawnAt >= REDRAW_MS) draw();
    },
  });
  picker.onchange = () => {
    remember('phone-app', (app = picker.value));
    live.watch(settings());
  };
  // Coming back from the game that has just been started.
  addEventListener('focus', () => listApps(picker, app).catch(() => {}));
}

// A new code in the address of an open tab does not load the page again by itself.
addEventListener('hashchange', () => location.reload());
try {
  await signIn();
  await show();
} catch (error) {
  const refused = { message: 'this link is used up', hint: 'open a new one with `deploy/android --on-phone`' };
  fill(main, error instanceof ApiError && error.status === 401 ? notice(refused, 'error') : errorNotice(error));
}
