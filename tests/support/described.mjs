// Sessions whose every sample a test decides, stored through the real writer.
import assert from 'node:assert/strict';
import { newStore, program, start } from './hwscope.mjs';

const EVENT_KINDS = { marker: 0, span: 1, kernel: 2, condition: 4 };

/**
 * A series is {kind: 'count', unit: '', period: the interval, values}, or {formula}, or just its values. `values`
 * is a number for every sample, an array, or a function of a sample's start in ms; null is "not measured".
 * Series with one period share a stream. `enabled` and `running` name a multiplexed count's earlier series.
 * Its traits are the flags `estimated`, `peak_matters`, `no_rate` and `idle_is_zero`.
 */
function layOut(described, interval, length) {
  const names = Object.keys(described);
  const streams = [];
  const series = Object.entries(described).map(([name, given]) => {
    const isPlain = typeof given !== 'object' || given === null || Array.isArray(given);
    const { values, period = interval, enabled, running, ...rest } = isPlain ? { values: given } : given;
    if (rest.formula) return { name, kind: 'derived', scale: 1, ...rest };
    if (!streams.some((stream) => stream.period === period)) {
      const rows = Array.from({ length: Math.floor(length / period) }, (_, row) => [row * period, (row + 1) * period]);
      streams.push({ period, width: 0, rows });
    }
    const stream = streams.findIndex((one) => one.period === period);
    streams[stream].rows.forEach((row, place) =>
      row.push(typeof values === 'function' ? values(row[0]) : Array.isArray(values) ? values[place] : values),
    );
    const times = enabled && { enabled: names.indexOf(enabled), running: names.indexOf(running) };
    return { name, kind: 'count', scale: 1, stream, column: streams[stream].width++, ...times, ...rest };
  });
  return { streams, series };
}

/** A marker is [at, text, source, kind], a span [from, to, name, more] and one of `frames` [from, to, jank, thread]. */
function complete({ interval = 100, length = 1000, series, markers = [], spans = [], conditions = {}, ...rest }) {
  const events = [
    ...markers.map(([at, name, source, marker_kind]) => ({ kind: 'marker', start: at, end: at, name, source, marker_kind })),
    ...spans.map(([from, to, name, more]) => ({ kind: 'span', start: from, end: to, name, ...more })),
    ...Object.entries(conditions).map(([name, detail]) => ({ kind: 'condition', start: 0, end: 0, name, detail })),
  ];
  return {
    interval,
    length,
    samples: length / interval,
    settings: { counters: ['overview'], interval_ms: interval, target: rest.target ?? {} },
    device: { gpus: [] },
    events: events.map((event) => ({ ...event, kind: EVENT_KINDS[event.kind] })),
    ...layOut(series, interval, length),
    ...rest,
    lost: typeof rest.lost === 'number' ? { samples: rest.lost } : rest.lost,
  };
}

/** Stores the sessions in order, so that in a new store their ids count from 1. Gives the store's path. */
export async function storeDescribed(sessions, db = newStore()) {
  const { child, done } = start(program('store_described'), [db]);
  child.stdin.end(JSON.stringify(sessions.map(complete)));
  const { code, stderr } = await done;
  assert.equal(code, 0, stderr);
  return db;
}

export const gauge = (values, unit = '%', more = {}) => ({ kind: 'gauge', unit, values, ...more });

/** Normal deviates from a seed: the Park-Miller generator and the Box-Muller transform. */
export function seededNormal(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}
