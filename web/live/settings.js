// What the Live page samples, as parameters of its URL.
import { flagParam, listParam } from '../core/address.js';
import { isFormula, itemsFor } from '../core/formulas.js';

/** @typedef {Required<Omit<import('../core/types.js').Settings, 'stacks' | 'explain'>>} Settings */

export const SETTING_KEYS = ['counters', 'interval', 'cpus', 'threads', 'app', 'pid', 'cgroup', 'no_inherit'];
const USUAL_INTERVAL_MS = 100;
const LONGEST_NOW_MS = 10_000;

/**
 * @param {URLSearchParams} params
 * @returns {Settings}
 */
export function settingsFrom(params) {
  const counters = listParam(params, 'counters');
  const [app, pid, cgroup] = [params.get('app'), pidFrom(params.getAll('pid').join()), params.get('cgroup')];
  return {
    counters: counters.length > 0 ? counters : ['overview'],
    interval_ms: Number(params.get('interval')) || USUAL_INTERVAL_MS,
    per_cpu: flagParam(params, 'cpus'),
    per_thread: flagParam(params, 'threads'),
    no_inherit: flagParam(params, 'no_inherit'),
    target: app ? { app } : pid ? { pid } : cgroup ? { cgroup } : {},
  };
}

/** @param {string} text What is no list of numbers stays as it is, for the server to refuse. */
function pidFrom(text) {
  const pids = (text.match(/[^\s,]+/g) ?? []).map(Number);
  if (!pids.every((pid) => pid > 0)) return text;
  return pids.length > 1 ? pids : pids[0];
}

/**
 * Defaults are null, so that they stay out of the URL.
 * @param {Settings} settings
 */
export function settingsParams(settings) {
  const { counters, interval_ms: interval, per_cpu: cpus, per_thread: threads, target } = settings;
  return {
    counters: counters.join() === 'overview' ? null : counters.join(),
    interval: interval === USUAL_INTERVAL_MS ? null : interval,
    cpus: cpus ? 1 : null,
    threads: threads ? 1 : null,
    app: target?.app ?? null,
    pid: target?.pid ?? null,
    cgroup: target?.cgroup ?? null,
    no_inherit: settings.no_inherit ? 1 : null,
  };
}

/**
 * What a user means by typing a number, a path or a name.
 * @param {string} typed
 * @returns {import('../core/types.js').Target}
 */
export function targetFrom(typed) {
  const text = typed.trim();
  if (/^\d[\d\s,]*$/.test(text)) return { pid: pidFrom(text) };
  return text.startsWith('/') ? { cgroup: text } : text ? { app: text } : {};
}

/**
 * The query that makes /now give these series of a feed.
 * @param {import('../core/types.js').Settings} settings
 * @param {string[]} names
 */
export function nowQuery({ counters = [], interval_ms: interval = 0, per_cpu, per_thread, no_inherit, target }, names) {
  const series = itemsFor([...new Set(names.map((name) => name.split('@')[0]))], counters.filter(isFormula));
  return { series, interval_ms: Math.min(interval, LONGEST_NOW_MS), per_cpu, per_thread, no_inherit, ...target };
}
