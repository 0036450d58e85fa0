// A user's own figures, by command and by route.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { binary, hwscope, hwscopeJson, newStore, scratch, serve, seriesOf, until } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';

test("a command's last act can be to put a count, and a formula divides by it", async () => {
  const db = newStore();
  const script = '"$0" put requests 1.5k --count --db "$1"; sleep 0.2; "$0" put Prog.Requests 500 --count --db "$1"';
  const counters = ['-e', 'cost=wall.time/prog.requests'];
  const summary = await hwscopeJson(['record', '--db', db, ...counters, '--', 'sh', '-c', script, binary, db]);
  assert.equal(seriesOf(summary, 'prog.requests').total, 2000);
  const ratio = (seriesOf(summary, 'user.cost').mean * 2000) / seriesOf(summary, 'wall.time').total;
  assert.ok(ratio > 0.1 && ratio < 1.01, String(ratio));
  assert.match((await hwscope(['put', 'requests', '1', '--db', db])).stderr, /no session is recording/);
});

test('within a run of stat that is not stored, values go to that run and not to a recording beside it', async (t) => {
  const env = { XDG_DATA_HOME: scratch() };
  const server = await serve({ db: `${env.XDG_DATA_HOME}/hwscope/sessions.db` });
  t.after(server.stop);
  await server.api('POST', '/sessions', { name: 'beside', counters: ['sys.mem_used'] });
  const script = 'sleep 0.6; "$0" put requests 1200 --count; "$0" put latency 2.5';
  const report = await hwscopeJson(['stat', '-r', '2', '-e', 'cost=wall.time/prog.requests', '--', 'sh', '-c', script, binary], { env });
  assert.equal(seriesOf(report, 'prog.requests').mean, 1200);
  assert.equal(seriesOf(report, 'prog.latency').mean, 2.5);
  assert.ok(seriesOf(report, 'user.cost').mean * 1200 >= 0.6e9, 'the count covers the run up to then');
  const { series } = await hwscopeJson(['stop', 'beside'], { env });
  assert.deepEqual(series.filter(({ name }) => name.startsWith('prog.')), []);
});

test('values reach the live feed and the store, each covering the time since the one before', async (t) => {
  const server = await serve();
  t.after(server.stop);
  const live = await openLive(server.url);
  await server.api('POST', '/sessions', { counters: ['sys.mem_used', 'prog.never'] });
  await until(async () => (await server.api('GET', '/sessions/1')).duration_ms > 400);
  const levels = [{ series: 'latency', value: -2.5, t: 100 }, { series: 'latency', value: 1.5, t: 400 }];
  await server.api('POST', '/sessions/latest/values', levels);
  await live.next('batch', ({ added }) => added.some(({ name }) => name === 'prog.latency'));

  for (const [body, status, message] of [
    [{ series: 'latency', value: 1, t: 399 }, 409, /later value/],
    [{ series: 'LATENCY', kind: 'count', value: 1 }, 409, /is a gauge/],
    [[{ series: 'dropped', value: 1 }, { series: 'late', value: 1, t: 1e9 }], 409, /so far/],
    [{ series: 'two words', value: 1 }, 400, /a name is/],
    [{ series: 'half', kind: 'count', value: 0.5 }, 400, /whole number/],
    [{ series: 'text', value: '1' }, 400, /needs a series and a number/],
  ]) {
    const answer = await server.request('POST', '/sessions/1/values', body);
    assert.equal(answer.status, status);
    assert.match(answer.body.error.message, message);
  }
  const burst = Array(2500).fill({ series: 'n', kind: 'count', value: 3 });
  for (let round = 0; round < 2; round++) await server.api('POST', '/sessions/1/values', burst);
  await server.api('POST', '/sessions/1/stop');

  const summary = await server.api('GET', '/sessions/1/summary');
  const { mean, min, max } = seriesOf(summary, 'prog.latency');
  assert.deepEqual([mean, min, max], [0.5, -2.5, 1.5]);
  assert.equal(seriesOf(summary, 'prog.n').total, 15_000);
  assert.equal(seriesOf(summary, 'prog.never').total, null);
  assert.ok(!summary.series.some(({ name }) => name === 'prog.dropped'));
  assert.equal((await server.request('POST', '/sessions/1/values', levels[0])).status, 409);
});
