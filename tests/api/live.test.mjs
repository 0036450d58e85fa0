// The live WebSocket as a carrier: settings, messages both ways, and what others' changes look like.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { serve } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';

let server;
before(async () => (server = await serve()));
after(() => server.stop());

async function watching(t, query) {
  const live = await openLive(server.url, query);
  t.after(() => live.socket.terminate());
  return live;
}

test('the query sets the feed, and a watch message changes it', async (t) => {
  const live = await watching(t, `?series=app.rss&interval_ms=20&pid=${process.pid}`);
  const { counters, interval_ms, target } = (await live.next('feed')).settings;
  assert.deepEqual([counters, interval_ms, target], [['app.rss'], 20, { pid: process.pid }]);
  await live.next('batch', ({ series }) => series[0]?.name === 'app.rss' && series[0].value[0] > 1e6);
  live.say({ type: 'watch', counters: ['sys.mem_used'] });
  assert.deepEqual((await live.next('feed')).settings.counters, ['sys.mem_used']);
  assert.deepEqual(await server.api('GET', '/sessions'), { sessions: [] });
});

test('bad settings and bad messages get an error, and the connection stays', async (t) => {
  const live = await watching(t, '?series=sys.cpu_utl');
  assert.match((await live.next('error')).error.hint, /sys.cpu_util/);
  for (const bad of ['{', '', '{"type": "launch"}', '{"type": "watch", "interval_ms": 0}']) {
    live.socket.send(bad);
    assert.equal((await live.next('error')).error.code, 'invalid');
  }
  live.say({ type: 'watch' });
  await live.next('batch');
});

test('fragments are joined, pings answered, and a close returned', async (t) => {
  const { socket, next, closed } = await watching(t);
  socket.send('{"type": "watch", ', { fin: false });
  socket.ping('anyone?');
  assert.equal(String((await once(socket, 'pong'))[0]), 'anyone?');
  socket.send(`${' '.repeat(70_000)}"interval_ms": 50}`);
  await next('feed', ({ settings }) => settings.interval_ms === 50);
  socket.close(1000);
  assert.equal(await closed, 1000);
});

test("every client hears of another's recording, marker, rename and delete", async (t) => {
  const clients = [await watching(t), await watching(t, '?series=sys.mem_used')];
  const all = (type, check) => Promise.all(clients.map((client) => client.next(type, check)));
  await all('feed');
  const { id } = await server.api('POST', '/sessions');
  await all('feed', ({ session }) => session === id);
  const marker = await server.api('POST', `/sessions/${id}/markers`, { text: '<b>' });
  for (const heard of await all('marker')) assert.deepEqual(heard, { type: 'marker', session: id, ...marker });
  await server.api('POST', `/sessions/${id}/stop`);
  await all('feed', ({ session }) => session === null);
  await server.api('PATCH', `/sessions/${id}`, { name: 'renamed' });
  await all('sessions');
  await server.api('DELETE', `/sessions/${id}`);
  await all('sessions');
});
