// What the server samples, and when: for watchers, for a recording, for /now, and for nobody.
import assert from 'node:assert/strict';
import { readdirSync, readlinkSync } from 'node:fs';
import { test } from 'node:test';

import { hwscopeJson, seriesOf, serve, start, until } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';

function countersHeld({ child }) {
  const folder = `/proc/${child.pid}/fd`;
  const targetOf = (fd) => {
    try {
      return readlinkSync(`${folder}/${fd}`);
    } catch {
      return 'closed meanwhile';
    }
  };
  return readdirSync(folder).filter((fd) => /perf_event|^\/proc\/|^\/sys\//.test(targetOf(fd))).length;
}

async function serving(t) {
  const server = await serve();
  t.after(server.stop);
  return server;
}

test('equal watchers share one set of counters, and with nobody watching none is held', async (t) => {
  const server = await serving(t);
  const query = `?series=page-faults,sys.mem_used&pid=${process.pid}`;
  const first = await openLive(server.url, query);
  const { started_at } = await first.next('feed');
  const second = await openLive(server.url, query);
  assert.equal((await second.next('feed')).started_at, started_at);
  first.socket.close();
  await second.next('batch', ({ series }) => series.length > 0);
  assert.ok(countersHeld(server) > 0);
  second.socket.close();
  await until(() => countersHeld(server) === 0);
});

test("watchers get a recording's feed, with its stored values, and their own back afterwards", async (t) => {
  const server = await serving(t);
  const live = await openLive(server.url, '?series=sys.cpu_util');
  t.after(() => live.socket.terminate());
  const { id } = await server.api('POST', '/sessions', { counters: ['sys.mem_used'] });
  assert.deepEqual((await live.next('feed', ({ session }) => session === id)).settings.counters, ['sys.mem_used']);
  assert.equal((await server.request('POST', '/sessions', {})).status, 409);
  const shown = seriesOf(await live.next('batch', ({ series }) => series.length > 0), 'sys.mem_used');

  assert.equal((await server.api('POST', `/sessions/${id}/stop`)).state, 'complete');
  assert.deepEqual((await live.next('feed', ({ session }) => session === null)).settings.counters, ['sys.cpu_util']);
  const stored = seriesOf(await server.api('GET', `/sessions/${id}/samples?series=mem_used`), 'sys.mem_used');
  assert.equal(shown.value[0], stored.value[stored.t.findIndex((time) => Math.abs(time - shown.t[0]) < 0.01)]);
});

test('a refused recording or watch leaves the watchers as they were', async (t) => {
  const server = await serving(t);
  const live = await openLive(server.url);
  t.after(() => live.socket.terminate());
  for (const body of [{ counters: ['cycels'] }, { interval_ms: '10' }, { target: { pid: 1, app: 'a' } }, { nmae: '' }])
    assert.equal((await server.request('POST', '/sessions', body)).status, 400, JSON.stringify(body));
  live.say({ type: 'watch', counters: ['x=1/'] });
  await live.next('error');
  await live.next('batch');
  assert.equal(live.messages.filter(({ type }) => type === 'feed').length, 1);
});

test('a recording ends by itself after its duration, and with the server', async (t) => {
  const server = await serving(t);
  await server.api('POST', '/sessions', { duration_s: 0.05 });
  await until(async () => (await server.api('GET', '/sessions/1')).state === 'complete');
  await until(() => countersHeld(server) === 0);
  await server.api('POST', '/sessions');
  assert.equal((await server.stop()).code, 0);
  assert.equal((await hwscopeJson(['show', '--db', server.db, '2'])).session.state, 'complete');
});

test('a watcher hears that its process has exited', async (t) => {
  const server = await serving(t);
  const target = start('sleep', ['1000']);
  const live = await openLive(server.url, `?pid=${target.child.pid}`);
  t.after(() => live.socket.terminate());
  await live.next('batch');
  target.child.kill();
  assert.match((await live.next('error')).error.message, /has exited/);
  await until(() => countersHeld(server) === 0);
});

test('a watcher hears of a marker that another process puts in the recording', async (t) => {
  const server = await serving(t);
  const live = await openLive(server.url);
  t.after(() => live.socket.terminate());
  await server.api('POST', '/sessions');
  const marker = await hwscopeJson(['mark', '--db', server.db, 'boss']);
  assert.deepEqual(await live.next('marker'), { type: 'marker', session: 1, ...marker });
});

test('/now measures one interval, formulas included, and stores nothing', async (t) => {
  const server = await serving(t);
  const now = await server.api('GET', `/now?series=${encodeURIComponent('mem_used,mb=mem_used/1e6')}`);
  assert.ok(Math.abs(seriesOf(now, 'sys.mem_used').value / 1e6 - seriesOf(now, 'user.mb').value) < 0.01);
  assert.ok(seriesOf(now, 'user.mb').value > 1);
  assert.deepEqual(await server.api('GET', '/sessions'), { sessions: [] });
});
