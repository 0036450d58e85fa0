// Devices and targets in a few words.
import { formatValue, plural } from './format.js';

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
  target?.app ?? target?.command ?? target?.cgroup ?? (target?.pid ? `Process ${target.pid}` : 'Everything');
