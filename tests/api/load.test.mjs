import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve, seriesOf, start, until } from '../support/hwscope.mjs';
import { openBareLive, openLive, openSocket } from '../support/wire.mjs';

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

const PONG = Buffer.from([0x8a, 0x80, 0, 0, 0, 0]);

test('stalled clients, wrk and half-sent requests cost no sample, and healthy clients are served', async (t) => {
  const server = await serve();
  t.after(server.stop);
  // Long names make long batches, which soon fill a stalled client's buffers.
  const bulk = Array.from({ length: 400 }, (_, at) => `${'f'.repeat(60)}${at}=sys.cpu_util`);
  const { id } = await server.api('POST', '/sessions', { counters: ['sys.cpu_util', ...bulk], interval_ms: 100 });

  const healthy = await times(12, () => openLive(server.url));
  const stalled = await times(4, () => openBareLive(server));
  for (const { socket } of stalled) socket.pause();
  const slow = await times(8, () => openSocket(server, 'GET /api/v1/sessions HTTP/1.1\r\nHost: localhost\r\nSlow: '));
  const trickle = setInterval(() => {
    for (const { socket } of slow) socket.write('a');
    // A client that does not read learns only by writing that it has been dropped.
    for (const { socket } of stalled) socket.write(PONG);
  }, 200);
  const wrk = start('wrk', ['-t', '1', '-c', '64', '-d', '300', '--timeout', '60', `${server.url}/api/v1/sessions`]);
  t.after(() => {
    clearInterval(trickle);
    wrk.child.kill();
    for (const { socket } of [...stalled, ...slow]) socket.destroy();
  });

  const dropped = () => stalled.every(({ socket }) => socket.destroyed);
  await until(async () => (await server.api('GET', '/sessions')) && dropped(), 'the stalled clients to be dropped');
  for (const { received } of stalled) assert.match(received(), /^HTTP\/1.1 101/);
  wrk.child.kill('SIGINT');
  const { stdout } = await wrk.done;
  assert.match(stdout, /[1-9]\d* requests in/);
  assert.doesNotMatch(stdout, /Non-2xx/);
  const session = await server.api('POST', `/sessions/${id}/stop`);

  // On a busy machine a tick can be late: that counts as lost too, but only makes one sample longer.
  // A sample that found no room leaves a gap.
  const name = 'sys.cpu_util';
  const stored = seriesOf(await server.api('GET', `/sessions/${id}/samples?series=${name}&points=100000`), name);
  assert.equal(stored.t.length, session.samples);
  t.diagnostic(`${session.samples} samples, ${session.lost_samples} late; ${stdout.match(/\d+ requests in \S+s/)}`);

  for (const { messages, next, socket } of healthy) {
    await next('feed', (feed) => feed.session === null);
    socket.close();
    const ended = messages.findIndex((message) => message.session === null);
    const batches = messages.slice(0, ended).filter(({ type }) => type === 'batch');
    const seen = batches.flatMap(({ series }) => series.find((one) => one.name === name)?.t ?? []);
    assert.ok(seen.length > 5);
    assert.deepEqual(seen.map(Math.round), stored.t.slice(-seen.length).map(Math.round));
  }
});
