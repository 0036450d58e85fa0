// Keeping the settings, the URL and the server's feed in agreement.
import { address } from '../core/address.js';
import { ApiError } from '../core/api.js';
import { connectLive } from '../core/live.js';
import { recall, remember } from '../core/remembered.js';
import { setParams } from '../core/router.js';
import { SETTING_KEYS, settingsFrom, settingsParams } from './settings.js';

/** @typedef {import('./settings.js').Settings} Settings */
/**
 * @typedef {object} Listener
 * @property {(message: import('../core/types.js').LiveMessage) => void} onMessage
 * @property {(connected: boolean) => void} onConnection
 */

export class Watch {
  /** @type {Settings} The last that the server accepted, or those of the URL at first. */
  settings;
  /** @type {{ resolve: (value?: unknown) => void, reject: (error: Error) => void } | null} */
  #pending = null;
  #hasFeed = false;
  /** @type {Listener | undefined} */
  #listener;
  /** @type {((listener: Listener) => void)[]} What happened before there was a listener. */
  #backlog = [];
  #socket;

  /**
   * @param {URLSearchParams} params With no settings in them, the remembered ones apply.
   * @param {AbortSignal} signal
   */
  constructor(params, signal) {
    const isGiven = SETTING_KEYS.some((key) => params.has(key));
    this.settings = settingsFrom(isGiven ? params : new URLSearchParams(recall('settings', '')));
    setParams(settingsParams(this.settings));
    this.#socket = connectLive({
      settings: () => this.settings,
      signal,
      onConnection: (connected) => {
        this.#hasFeed = false;
        this.#pending?.reject(new Error('the connection was lost'));
        this.#tell((listener) => listener.onConnection(connected));
      },
      onMessage: (message) => {
        if (message.type === 'error' && this.#pending) return this.#pending.reject(new ApiError(message.error, 400));
        if (message.type === 'error' && !this.#hasFeed) this.#fallBack();
        if (message.type === 'feed') this.#pending?.resolve();
        this.#hasFeed ||= message.type === 'feed';
        this.#tell((listener) => listener.onMessage(message));
      },
    });
  }

  /** @param {Listener} listener */
  listen(listener) {
    this.#listener = listener;
    for (const news of this.#backlog.splice(0)) news(listener);
  }

  /** @param {(listener: Listener) => void} news */
  #tell(news) {
    if (this.#listener) news(this.#listener);
    else this.#backlog.push(news);
  }

  /** Settings from a link, or remembered from another device, may not work here. */
  #fallBack() {
    const defaults = settingsFrom(new URLSearchParams());
    if (JSON.stringify(defaults) === JSON.stringify(this.settings)) return;
    this.settings = defaults;
    this.#save(false);
    this.#socket.watch(defaults);
  }

  /** @param {boolean} push */
  #save(push) {
    const params = settingsParams(this.settings);
    setParams(params, { push });
    remember('settings', address('', { ...params, pid: null }));
  }

  /**
   * Throws the server's reason, and keeps the settings as they were, if it refuses.
   * @param {import('../core/types.js').Settings} changes
   */
  async change(changes) {
    const wanted = { ...this.settings, ...changes };
    if (wanted.counters.length === 0) throw new Error('choose at least one counter or preset');
    if (JSON.stringify(wanted) === JSON.stringify(this.settings)) return;
    if (!this.#socket.watch(wanted)) throw new Error('hwscope does not answer');
    await new Promise((resolve, reject) => (this.#pending = { resolve, reject })).finally(() => (this.#pending = null));
    this.settings = wanted;
    this.#save(true);
  }
}
