// The settings of the Live page. They change only once the server has accepted them, and the URL follows.
import { address, parseHash } from '../core/address.js';
import { isRefusal } from '../core/api.js';
import { targetName } from '../core/describe.js';
import { connectLive } from '../core/live.js';
import { recall, remember } from '../core/remembered.js';
import { setParams } from '../core/router.js';
import { salvage } from '../core/salvage.js';
import { SETTING_KEYS, settingsFrom, settingsParams } from './settings.js';

/**
 * @typedef {import('./settings.js').Settings} Settings
 * @typedef {import('../core/salvage.js').LeftOut} LeftOut
 * @typedef {import('../core/types.js').LiveMessage | { type: 'left out', leftOut: LeftOut[] }
 *   | { type: 'connection', connected: boolean }} News
 */

const DEFAULTS = settingsFrom(new URLSearchParams());

/** @type {(a: unknown, b: unknown) => boolean} */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(params: URLSearchParams, arrival: import('../core/router.js').Arrival) => Settings} */
function settingsOnArrival(params, arrival) {
  const isGiven = arrival === 'history' || SETTING_KEYS.some((key) => params.has(key));
  return settingsFrom(isGiven ? params : parseHash(recall('settings', '')).params);
}

export class Watch {
  /** @type {Settings} The last that the server accepted; until it has answered, those of the URL. */
  settings;
  /** @type {string[]} Counters that were left out, which another target may allow. */
  #setAside = [];
  /** Whether a batch has come of these settings, rather than of a recording's, on this connection. */
  #isWorking = false;
  /** Whether their feed has ended by itself, as when the process exits. Its charts stay until something is changed. */
  #hasEnded = false;
  #isRecording = false;
  #isAdopting = false;
  /** @type {Promise<unknown>} Changes take turns. */
  #turn = Promise.resolve();
  /** @type {((news: News) => void) | undefined} */
  #listener;
  /** @type {News[]} Held back until there is a listener, and while settings are only being tried. */
  #backlog = [];
  #socket;
  #signal;

  /** @param {Pick<import('../core/router.js').Visit, 'params' | 'arrival' | 'signal'>} visit */
  constructor({ params, arrival, signal }) {
    this.#signal = signal;
    this.settings = settingsOnArrival(params, arrival);
    setParams(settingsParams(this.settings));
    this.#socket = connectLive({
      settings: () => this.settings,
      signal,
      onConnection: (connected) => {
        this.#isWorking = false;
        this.#tell({ type: 'connection', connected });
      },
      onMessage: (message) => this.#receive(message),
    });
  }

  /** @param {(news: News) => void} listener */
  listen(listener) {
    this.#listener = listener;
    this.#flush();
  }

  /** @param {import('../core/types.js').LiveMessage} message */
  #receive(message) {
    if (message.type === 'feed') this.#isRecording = message.session !== null;
    if (message.type === 'batch') this.#isWorking = !this.#isRecording;
    // Settings from a link, from another device, or with a process that has gone meanwhile, may not work here.
    if (message.type === 'error' && !this.#isWorking && !this.#isAdopting)
      this.#inTurn(() => this.#adopt(this.settings, message)).catch(() => this.#tell(message));
    else this.#tell(message);
    if (message.type === 'error' || message.type === 'feed') this.#hasEnded = message.type === 'error';
  }

  /** @param {News} news */
  #tell(news) {
    // A feed that was only tried is never shown.
    if (news.type === 'feed' && this.#isAdopting)
      this.#backlog = this.#backlog.filter(({ type }) => type !== 'feed' && type !== 'batch');
    this.#backlog.push(news);
    this.#flush();
  }

  #flush() {
    if (this.#listener && !this.#isAdopting) this.#backlog.splice(0).forEach((news) => this.#listener?.(news));
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** @type {(settings: Settings, options?: { push: boolean }) => void} */
  #settle = (settings, options) => {
    this.settings = settings;
    if (!this.#signal.aborted) setParams(settingsParams(settings), options);
  };

  /**
   * Takes as much of `wanted` as the server accepts, and says what was left out.
   * @param {Settings} wanted
   * @param {News} [cause] To tell if nothing was wrong with them after all.
   */
  async #adopt(wanted, cause) {
    this.#isAdopting = true;
    try {
      const { settings, leftOut } = await this.#validPartOf(wanted);
      this.#settle(settings);
      this.#setAside = wanted.counters.filter((item) => !settings.counters.includes(item));
      this.#tell(leftOut.length === 0 && cause ? cause : { type: 'left out', leftOut });
    } finally {
      this.#isAdopting = false;
      this.#flush();
    }
  }

  /** @param {Settings} wanted */
  async #validPartOf(wanted) {
    let settings = DEFAULTS;
    /** @param {Partial<Settings>} changes Gives the refusal, if there is one. */
    const attempt = (changes) =>
      this.#socket.watch({ ...settings, ...changes }).then(
        () => void (settings = { ...settings, ...changes }),
        (error) => (isRefusal(error) ? error : Promise.reject(error)),
      );
    /** @type {LeftOut[]} */
    const leftOut = [];
    if (!(await attempt(wanted))) return { settings, leftOut };
    /** @type {[keyof Settings, string][]} */
    const parts = [
      ['target', targetName(wanted.target)],
      ['interval_ms', `interval ${wanted.interval_ms} ms`],
      ['per_cpu', 'per CPU'],
      ['per_thread', 'per thread'],
      ['no_inherit', 'no_inherit'],
    ];
    for (const [key, item] of parts) {
      const error = !isSame(wanted[key], settings[key]) && (await attempt({ [key]: wanted[key] }));
      if (error) leftOut.push({ item, error });
    }
    const counters = await salvage(wanted.counters, (some) => this.#socket.watch({ ...settings, counters: some }));
    if (counters.kept.length > 0) settings = { ...settings, counters: counters.kept };
    else await this.#socket.watch(settings);
    return { settings, leftOut: [...leftOut, ...counters.leftOut] };
  }

  /**
   * Follows the URL. What is remembered stays as it is.
   * @param {URLSearchParams} params
   * @param {import('../core/router.js').Arrival} arrival
   */
  applyParams(params, arrival) {
    const wanted = settingsOnArrival(params, arrival);
    return this.#inTurn(async () => {
      if (!isSame(wanted, this.settings)) await this.#adopt(wanted).finally(() => this.#settle(this.settings));
      else this.#settle(wanted);
    });
  }

  /**
   * Throws the server's reason, and keeps the settings as they were, if it refuses.
   * @param {import('../core/types.js').Settings} changes
   */
  change(changes) {
    return this.#inTurn(async () => {
      const wanted = { ...this.settings, ...changes };
      if (wanted.counters.length === 0) throw new Error('choose at least one counter or preset');
      if (isSame(wanted, this.settings)) return;
      const hadEnded = this.#hasEnded;
      try {
        await this.#socket.watch(wanted);
      } catch (error) {
        if (!hadEnded || !isRefusal(error)) throw error;
        // There is no feed to fall back on, so the page goes on with what still works.
        await this.#adopt(changes.target ? this.settings : wanted);
        if (changes.target) throw error;
        return;
      }
      this.#settle(wanted, { push: true });
      if (changes.counters) this.#setAside = [];
      if (changes.target && this.#setAside.length > 0)
        await this.#adopt({ ...wanted, counters: [...wanted.counters, ...this.#setAside] });
      // A process id means nothing another day.
      const ofProcess = this.settings.target?.pid ? { pid: null, no_inherit: null } : {};
      remember('settings', address('', { ...settingsParams(this.settings), ...ofProcess }));
    });
  }
}
