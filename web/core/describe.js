// Devices, targets and losses in a few words.
import { formatCount, formatValue, plural } from './format.js';

/** @param {import('./types.js').Device} device */
export const deviceName = ({ model, hostname }) => model || hostname || 'This device';

/**
 * Clusters of the same core at the same clock, as on a server's sockets, count as one.
 * @param {import('./types.js').Device} device
 */
export function deviceFacts({ cpu, gpus = [], android, kernel, architecture }) {
  /** @type {Map<string, number>} */
  const cores = new Map();
  for (const { cpus, core, max_khz: khz } of cpu?.clusters ?? []) {
    const kind = [core || 'CPU', khz && formatValue(khz * 1000, 'Hz')].filter(Boolean).join(' ');
    cores.set(kind, (cores.get(kind) ?? 0) + cpus.length);
  }
  return [
    [...cores].map(([kind, count]) => `${count} × ${kind}`).join(' + '),
    ...gpus.map(({ name, cores: count }) => [name, count && plural(count, 'core')].filter(Boolean).join(', ')),
    android?.version
      ? `Android ${android.version}`
      : [kernel && `Linux ${kernel}`, architecture].filter(Boolean).join(' '),
  ].filter(Boolean);
}

/** @param {import('./types.js').Target | null | undefined} target */
export const targetName = (target) =>
  target?.app ?? target?.command ?? target?.cgroup ?? (target?.pid ? processesName([target.pid].flat()) : 'Everything');

/** @param {(number | string)[]} pids */
const processesName = (pids) => `${pids.length > 1 ? 'Processes' : 'Process'} ${pids.join(', ')}`;

/** @param {import('./types.js').Loss} lost */
export const hasLoss = (lost) => Object.values(lost).some((count) => count > 0);

/** @param {import('./types.js').Loss} lost Every kind in it is named, whether this page knows it or not. */
export function lossWords(lost) {
  const parts = Object.entries(lost)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => plural(count, kind === 'other' ? 'other event' : kind.replace(/s$/, '')));
  return `${parts.join(', ') || formatCount(0)} lost`;
}
