import assert from 'node:assert/strict';
import test from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { LiveFeed } from '../../web/live/feed.js';
import { currentValue } from '../../web/live/unrecorded.js';
import { Samples } from '../../web/timeline/samples.js';

const columns = (t, value = t.map(() => 1)) => ({ t, value, min: [...value], max: [...value] });

/** Samples of a stored session, with the requests made for them. */
function stored(end) {
  const samples = new Samples(() => {});
  const requests = [];
  samples.end = end;
  samples.fetch = async (names, { from, to }, points) => {
    requests.push({ names, from, to });
    const t = Array.from({ length: points }, (_, at) => from + ((at + 1) * (to - from)) / points);
    return names.map((name) => ({ ...columns(t), name, start: from, after: null }));
  };
  return { samples, requests };
}

const feedOf = (second, more) => ({
  started_at: new Date(second * 1000).toISOString(),
  session: null,
  settings: { interval_ms: 100 },
  series: [],
  messages: [],
  ...more,
});
const batchOf = (t) => ({
  until: t.at(-1),
  series: [{ name: 'a', ...columns(t) }],
  added: [],
  events: [],
  summaries: [],
  threads: [],
  messages: [],
});

test('charts share one request, and ask again only for finer or other data', async () => {
  const { samples, requests } = stored(1000);
  for (const name of ['a', 'b']) samples.columns(name, { from: 0, to: 1000 }, 10);
  await settle();
  samples.columns('a', { from: 100, to: 900 }, 10);
  await settle();
  assert.deepEqual(requests, [{ names: ['a', 'b'], from: 0, to: 1000 }]);

  const close = { from: 400, to: 440 };
  assert.ok(samples.columns('a', close, 10).t.includes(400), 'the coarse points show meanwhile');
  await settle();
  assert.deepEqual(requests[1], { names: ['a'], from: 390, to: 450 });
  assert.ok(samples.columns('a', close, 10).t.includes(402));
});

test('a view within one long sample shows that sample', async () => {
  const { samples } = stored(1000);
  samples.fetch = async () => [{ ...columns([]), name: 'a', start: 100, after: { t: 600, value: 7 } }];
  samples.columns('a', { from: 200, to: 300 }, 10);
  await settle();
  assert.deepEqual(samples.columns('a', { from: 200, to: 300 }, 10), columns([100, 600], [7, 7]));
});

test('a series with nothing in view gives bare, empty columns', async () => {
  const { samples } = stored(1000);
  samples.fetch = async () => [{ ...columns([]), name: 'a', label: null, start: null, after: null }];
  samples.columns('a', { from: 200, to: 300 }, 10);
  await settle();
  assert.deepEqual(samples.columns('a', { from: 200, to: 300 }, 10), columns([]));
});

test('what is still on its way when the samples are cleared is dropped', async () => {
  const { samples } = stored(1000);
  samples.columns('a', { from: 0, to: 1000 }, 10);
  await null;
  samples.clear();
  await settle();
  assert.deepEqual(samples.columns('a', { from: 0, to: 1000 }, 10).t, []);
});

test('live points take bounded memory, and old peaks stay', () => {
  const samples = new Samples(() => {});
  for (let t = 0; t < 200_000; t++) samples.addLive('a', columns([t * 20], [t === 77 ? 500 : 1]));
  const { t, max } = samples.live('a');
  assert.ok(t.length <= 5000);
  assert.deepEqual([t[0], t.at(-1), Math.max(...max)], [0, 199_999 * 20, 500]);
});

test('a new feed carries on the history after a gap', () => {
  const samples = new Samples(() => {});
  const feed = new LiveFeed(samples);
  feed.start(feedOf(50));
  feed.add(batchOf([100, 200]));
  assert.equal(feed.start(feedOf(53)), false);
  feed.add(batchOf([100, 200]));
  assert.deepEqual(samples.live('a'), columns([0, 100, 200, 3000, 3100, 3200], [null, 1, 1, null, 1, 1]));
});

test('a recording or another target starts the time axis afresh', () => {
  for (const change of [{ session: 4 }, { settings: { target: { app: 'game' } } }]) {
    const samples = new Samples(() => {});
    const feed = new LiveFeed(samples);
    feed.start(feedOf(50));
    feed.add(batchOf([100, 200]));
    assert.equal(feed.start(feedOf(53, change)), true);
    assert.deepEqual(samples.live('a').t, []);
  }
});

test('after a reconnection the hole in a recording is filled from the store', async () => {
  const { samples } = stored(Infinity);
  const feed = new LiveFeed(samples);
  for (const t of [
    [100, 200],
    [5100, 5200],
  ]) {
    feed.start(feedOf(50, { session: 1 }));
    feed.add(batchOf(t));
  }
  const gaps = () => samples.columns('a', { from: 100, to: 5200 }, 51).value.filter((value) => value === null).length;
  assert.equal(gaps(), 2);
  await settle();
  assert.equal(gaps(), 0);
});

test('a series that has fallen silent has no current value', () => {
  assert.equal(currentValue(columns([0, 1000], [null, 60]), 2000, 5000), 60);
  assert.equal(currentValue(columns([0, 1000], [null, 60]), 9000, 5000), null);
});
