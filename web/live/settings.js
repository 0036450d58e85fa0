// What the Live page samples, as parameters of its URL.
import { splitList } from '../core/address.js';

/** @typedef {Required<import('../core/types.js').Settings>} Settings */

export const SETTING_KEYS = ['counters', 'interval', 'cpus', 'threads', 'app', 'pid', 'cgroup'];
const USUAL_INTERVAL_MS = 100;

/**
 * @param {URLSearchParams} params
 * @returns {Settings}
 */
export function settingsFrom(params) {
  const counters = splitList(params.get('counters'));
  const [app, pid, cgroup] = [params.get('app'), Number(params.get('pid')), params.get('cgroup')];
  return {
    counters: counters.length > 0 ? counters : ['overview'],
    interval_ms: Number(params.get('interval')) || USUAL_INTERVAL_MS,
    per_cpu: params.has('cpus'),
    per_thread: params.has('threads'),
    target: app ? { app } : pid ? { pid } : cgroup ? { cgroup } : {},
  };
}

/**
 * Defaults are null, so that they stay out of the URL.
 * @param {Settings} settings
 */
export function settingsParams({ counters, interval_ms: interval, per_cpu: cpus, per_thread: threads, target }) {
  return {
    counters: counters.join() === 'overview' ? null : counters.join(),
    interval: interval === USUAL_INTERVAL_MS ? null : interval,
    cpus: cpus ? 1 : null,
    threads: threads ? 1 : null,
    app: target?.app ?? null,
    pid: target?.pid ?? null,
    cgroup: target?.cgroup ?? null,
  };
}

/**
 * What a user means by typing a number, a path or a name.
 * @param {string} typed
 * @returns {import('../core/types.js').Target}
 */
export function targetFrom(typed) {
  const text = typed.trim();
  if (/^\d+$/.test(text)) return { pid: Number(text) };
  return text.startsWith('/') ? { cgroup: text } : text ? { app: text } : {};
}

/**
 * The query that makes /now give these series of a feed.
 * @param {import('../core/types.js').Settings} settings
 * @param {string[]} names
 */
export function nowQuery({ counters = [], per_cpu, per_thread, target }, names) {
  const itemOf = (/** @type {string} */ name) =>
    counters.find((item) => `user.${item}`.startsWith(`${name}=`)) ?? name.split('@')[0];
  return { series: [...new Set(names.map(itemOf))], per_cpu, per_thread, ...target };
}
