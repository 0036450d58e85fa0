// The page for the phone's own browser: large live numbers beside the game.
import '../ui/theme.js';
import { api, get, isConnectionError } from '../core/api.js';
import { onReconnection } from '../core/connection.js';
import { hasLoss, lossWords, targetName } from '../core/describe.js';
import { formatDuration, valueParts } from '../core/format.js';
import { connectLive } from '../core/live.js';
import { recall, remember } from '../core/remembered.js';
import { setToken, takeTokenFromUrl } from '../core/token.js';
import { showConnection } from '../ui/connection.js';
import { fill, h } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { nextMarkerText } from '../ui/markers.js';
import { backgroundError, notice, simulatedBadge, toast, toastError } from '../ui/notices.js';
import { RecordButton } from '../ui/record-button.js';
import { Readings } from './readings.js';

/** Redrawing costs the game time too. */
const REDRAW_MS = 500;

const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/** The browser is another user, so it trades the single-use code in its address for the token. */
async function signIn() {
  takeTokenFromUrl('');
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

/**
 * Why there are no numbers, if there are none.
 * @param {import('../core/types.js').Feed} feed
 * @param {ReturnType<Readings['current']>} readings
 */
function absenceOf({ settings, messages }, readings) {
  if (readings.some(({ value }) => value !== null)) return [];
  const message =
    readings.length > 0
      ? `Waiting for a sample: one is taken every ${formatDuration(settings.interval_ms)}`
      : `None of this page’s readings is among the counters: ${settings.counters?.join(', ')}`;
  return [{ message, hint: readings.length > 0 ? null : 'record the preset overview too' }, ...messages];
}

class PhonePage {
  #app = recall('phone-app', '');
  #picker = h('select', { class: 'grow', 'aria-label': 'App' });
  #recorded = h('span', { class: 'grow muted', hidden: true });
  #record = new RecordButton({ body: () => this.#settings, onError: toastError });
  #marker = iconButton('flag', 'Marker', () => this.#mark().catch(toastError));
  #badges = h('span', { class: 'row badges' });
  #problem = h('div', { class: 'problem' });
  #absence = h('div', { class: 'problem' });
  #numbers = h('dl', { class: 'numbers' });
  /** @type {import('../core/types.js').Feed | undefined} */
  #feed;
  /** @type {import('../core/types.js').Loss} */
  #lost = {};
  /** @type {import('../core/types.js').Marker[]} */
  #markers = [];
  #readings = new Readings([], 0);
  #drawnAt = -Infinity;

  async show() {
    await listApps(this.#picker, this.#app);
    const controls = h('div', { class: 'row' }, this.#picker, this.#recorded, this.#marker, this.#record.element);
    fill(main, controls, this.#badges, this.#problem, this.#absence, this.#numbers);
    const live = connectLive({
      settings: () => this.#settings,
      signal: new AbortController().signal,
      onConnection: (connected) => this.#numbers.classList.toggle('stale', !connected),
      onMessage: (message) => this.#receive(message),
    });
    this.#picker.onchange = async () => {
      const app = this.#picker.value;
      await live.watch({ ...this.#settings, target: app ? { app } : {} }).then(() => (this.#app = app), toastError);
      remember('phone-app', (this.#picker.value = this.#app));
    };
    // Coming back from the game that has just been started.
    addEventListener('focus', () => listApps(this.#picker, this.#app).catch(() => {}));
  }

  get #settings() {
    return { counters: ['overview'], target: this.#app ? { app: this.#app } : {} };
  }

  /** @param {import('../core/types.js').LiveMessage} message */
  #receive(message) {
    if (message.type === 'feed') this.#begin(message);
    if (message.type === 'error') fill(this.#problem, notice(message.error, 'error'));
    if (message.type === 'marker') this.#markers.push(message);
    if (message.type !== 'batch') return;
    this.#lost = message.lost;
    this.#feed?.messages.push(...message.messages);
    this.#readings.add(message);
    if (performance.now() - this.#drawnAt >= REDRAW_MS) this.#draw();
  }

  /** @param {import('../core/types.js').Feed} feed While the server records, everyone gets the recording's. */
  #begin(feed) {
    const before = this.#feed?.session;
    if (before && before !== feed.session) toast(`Saved as session ${before}`);
    if (before !== feed.session) this.#markers = [];
    [this.#feed, this.#lost] = [feed, {}];
    this.#readings = new Readings(feed.series, feed.settings.interval_ms ?? 0);
    this.#picker.hidden = feed.session !== null;
    this.#recorded.hidden = this.#marker.hidden = feed.session === null;
    this.#record.show(feed.session);
    fill(this.#recorded, targetName(feed.settings.target));
    fill(this.#problem);
    this.#draw();
  }

  #draw() {
    const [feed, readings] = [this.#feed, this.#readings.current()];
    this.#drawnAt = performance.now();
    fill(this.#numbers, readings.map(tile));
    fill(this.#absence, feed && absenceOf(feed, readings).map((message) => notice(message)));
    fill(
      this.#badges,
      this.#readings.isThrottled && h('span', { class: 'badge interrupted' }, 'Throttled'),
      feed?.session && h('span', { class: 'badge recording' }, 'Recording'),
      hasLoss(this.#lost) && h('span', { class: 'badge interrupted' }, lossWords(this.#lost)),
      feed?.simulated && simulatedBadge(),
    );
  }

  async #mark() {
    const body = { text: nextMarkerText(this.#markers) };
    toast((await api('POST', `/sessions/${this.#feed?.session}/markers`, { body })).text);
  }
}

/** @param {import('../core/types.js').Message | null} refusal Of the code in the address. */
async function start(refusal) {
  try {
    await new PhonePage().show();
  } catch (error) {
    fill(main, refusal && notice(refusal, 'error'), backgroundError(error));
    const waiting = new AbortController();
    if (isConnectionError(error)) onReconnection(() => (waiting.abort(), start(null)), waiting.signal);
  }
}

const USED_UP = { message: 'this link is used up', hint: 'open a new one with `deploy/android --on-phone`' };

showConnection(/** @type {HTMLElement} */ (document.getElementById('connection')));
// A new code in the address of an open tab does not load the page again by itself.
addEventListener('hashchange', () => location.reload());
await start(
  await signIn().then(
    () => null,
    () => USED_UP,
  ),
);
