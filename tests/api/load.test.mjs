import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { isSanitized, serve, seriesOf, start, until } from '../support/hwscope.mjs';
import { head, openBareLive, openLive, openSocket } from '../support/wire.mjs';

const NAME = 'sys.mem_used';
const PING = Buffer.concat([Buffer.from([0x89, 0x80 | 125]), Buffer.alloc(4 + 125)]);

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

function repeat(t, action) {
  const timer = setInterval(action, 200);
  t.after(() => clearInterval(timer));
}

/** A live client that reads nothing. The answers to its pings fill its buffers, so that writes to it block. */
async function stalledClient(t, server) {
  const { socket, received } = await openBareLive(server);
  assert.match(received(), /^HTTP\/1.1 101/);
  socket.pause().write(Buffer.concat(Array(10_000).fill(PING)));
  // It learns only by writing that it has been dropped.
  repeat(t, () => socket.write(PING));
  return socket;
}

async function slowRequest(t, server) {
  const { socket } = await openSocket(server, 'GET /api/v1/sessions HTTP/1.1\r\nHost: localhost\r\nSlow: ');
  repeat(t, () => socket.write('a'));
  return socket;
}

describe('under load', { concurrency: true }, () => {
  test('stalled clients, wrk and half-sent requests cost no sample, and healthy clients miss none', async (t) => {
    const server = await serve();
    t.after(server.stop);
    const { id } = await server.api('POST', '/sessions', { interval_ms: 10 });
    const healthy = await times(12, () => openLive(server.url));
    const stalled = await times(4, () => stalledClient(t, server));
    const harmful = stalled.concat(await times(8, () => slowRequest(t, server)));
    const wrk = start('wrk', ['-t', '1', '-c', '32', '-d', '300', '--timeout', '60', `${server.url}/api/v1/sessions`]);
    t.after(() => wrk.child.kill());

    const answers = () => server.api('GET', '/sessions');
    await until(async () => (await answers()) && harmful.every((socket) => socket.destroyed), 'them to be dropped');
    wrk.child.kill('SIGINT');
    const { stdout } = await wrk.done;
    assert.match(stdout, /\s[1-9]\d* requests in/);
    assert.doesNotMatch(stdout, /Non-2xx/);
    const session = await server.api('POST', `/sessions/${id}/stop`);
    t.diagnostic(`${session.samples} samples, ${session.lost_samples} late; ${stdout.match(/\d+ requests in \S+s/)}`);

    // On a busy machine a tick can be late: that counts as lost too, but only makes one sample longer.
    // A sample that found no room leaves a gap.
    const stored = seriesOf(await server.api('GET', `/sessions/${id}/samples?series=${NAME}&points=100000`), NAME);
    assert.ok(!stored.value.includes(null));
    for (const { messages, next } of healthy) {
      const batches = messages.slice(0, messages.indexOf(await next('feed', (feed) => feed.session === null)));
      const seen = batches.flatMap(({ series }) => series?.find(({ name }) => name === NAME)?.t ?? []);
      assert.ok(seen.length > 5);
      assert.deepEqual(seen.map(Math.round), stored.t.slice(-seen.length).map(Math.round));
    }
  });

  const strangers = {
    silent: '',
    'half-sent': 'GET /api/v1/sessions HTTP/1.1\r\nHost: localhost\r\nSlow: ',
    bodiless: head('POST /api/v1/token', 'Content-Length: 100'),
  };
  for (const [kind, bytes] of Object.entries(strangers))
    test(`70 ${kind} connections give way to the owner, whose live client stays`, async (t) => {
      const server = await serve();
      t.after(server.stop);
      const live = await openLive(server.url, `?series=${NAME}`);
      const idle = await openSocket(server, head('GET /api/v1/sessions'));
      await until(idle.received);
      const crowd = await times(70, () => openSocket(server, bytes));
      await server.api('GET', '/sessions');
      await until(() => crowd.some(({ socket }) => socket.destroyed));
      // Had the crowd only timed out, this older connection would have done so first.
      assert.ok(!idle.socket.destroyed);
      await live.next('batch', () => live.socket.readyState === live.socket.OPEN);
    });

  test('it serves within 400 MB of addresses', { skip: isSanitized && 'a sanitizer needs more' }, async (t) => {
    const server = await serve({ under: ['prlimit', `--as=${400_000 * 1024}`] });
    t.after(server.stop);
    const clients = await times(16, () => openLive(server.url));
    await server.api('POST', '/sessions', {});
    await times(16, () => server.api('GET', '/sessions/latest/summary'));
    for (const { next } of clients) await next('batch');
    assert.equal((await server.api('POST', '/sessions/latest/stop')).state, 'complete');
  });

  test('a live client that reads, but too slowly, is dropped', async (t) => {
    const server = await serve();
    t.after(server.stop);
    const counters = Array.from({ length: 900 }, (_, at) => `${'f'.repeat(50)}${at}=${NAME}`);
    await server.api('POST', '/sessions', { counters });
    const { socket } = await openBareLive(server);
    socket.pause();
    repeat(t, () => socket.write(PING) && socket.read(16_384));
    await until(() => socket.destroyed, 'it to be dropped');
  });
});
