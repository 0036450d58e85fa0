// Each limit of docs/api.md is refused by a server that has little memory to spare.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { buildFolder, serve, start, until } from '../support/hwscope.mjs';
import { head, openBareLive, openLive, openSocket, send, tokenOf } from '../support/wire.mjs';

const MAX_JSON_BYTES = 128 << 10;
const MAX_LIVE_CLIENTS = 32;
// Sanitizers map terabytes, and keep what is freed.
const isSanitized = /^HWSCOPE_SANITIZE:STRING=./m.test(readFileSync(join(buildFolder, 'CMakeCache.txt'), 'utf8'));

let server, root;
const kilobytes = (field) =>
  Number(readFileSync(`/proc/${server.child.pid}/status`, 'utf8').match(new RegExp(`${field}:\\s*(\\d+)`))[1]);

before(async () => {
  server = await serve();
  root = `${server.url}/api/v1`;
  await server.api('POST', '/sessions', { counters: ['sys.mem_used'] });
  await server.api('POST', '/sessions/1/stop');
  if (isSanitized) return;
  const cap = (kilobytes('VmData') << 10) + (128 << 20);
  const { code, stderr } = await start('prlimit', [`--data=${cap}`, `--pid=${server.child.pid}`]).done;
  assert.equal(code, 0, stderr);
});
after(() => server.stop());

async function assertRefused(method, path, body, message, headers) {
  const { status, json } = await send(root + path, { method, body, headers });
  assert.ok(status === 400 || status === 413, `${method} ${path.slice(0, 60)}: ${status}`);
  assert.match(`${json.error.message}; ${json.error.hint}`, message);
}

async function answerTo(bytes) {
  const { closed, received } = await openSocket(server, bytes);
  await closed;
  return received();
}

test('a body is taken up to its limit, and refused past it without being read', async () => {
  const padded = (size) => '{}'.padEnd(size);
  assert.equal((await send(`${root}/sessions/1`, { method: 'PATCH', body: padded(MAX_JSON_BYTES) })).status, 200);
  await assertRefused('PATCH', '/sessions/1', padded(MAX_JSON_BYTES + 1), /longer than 128 kB/);
  await assertRefused('POST', '/sessions', padded(8 << 20), /longer than 128 kB/);
  await assertRefused('POST', '/sessions', padded(8 << 20), /longer than 128 kB/, { 'Transfer-Encoding': 'chunked' });
  assert.match(await answerTo(head('POST /api/v1/sessions', `Content-Length: ${2 ** 40}`)), /^HTTP\/1.1 413/);
  assert.match(await answerTo(head('POST /api/v1/import', `Content-Length: ${2 ** 31 + 1}`)), /413[^]*than 2 GB/);
  const asking = head('POST /api/v1/sessions', 'Content-Length: 2000000', 'Expect: 100-continue');
  assert.match(await answerTo(asking), /^HTTP\/1.1 413/);
});

test('a body that is cut short, or has two lengths, is not acted on', async () => {
  // With the token, since a peer that has closed its side cannot be identified.
  const authorization = `Authorization: Bearer ${await tokenOf(server)}`;
  const patch = head('PATCH /api/v1/sessions/1', 'Content-Length: 99', authorization);
  const cut = await openSocket(server, `${patch}{"name": "cut"}`);
  cut.socket.end();
  await cut.closed;
  assert.match(cut.received(), /^HTTP\/1.1 400[^]*cut short/);
  const twice = head('DELETE /api/v1/sessions/1', 'Content-Length: 5', 'Transfer-Encoding: chunked');
  assert.match(await answerTo(`${twice}0\r\n\r\n`), /^HTTP\/1.1 400/);
  assert.notEqual((await server.api('GET', '/sessions/1')).name, 'cut');
});

test('headers past their limit, and what is not HTTP, end the connection', async () => {
  assert.doesNotMatch(await answerTo(head('GET /', `Padding: ${'a'.repeat(64 << 10)}`)), /^HTTP\/1.1 200/);
  assert.doesNotMatch(await answerTo('\x16\x03\x01 not HTTP\r\n\r\n'), /^HTTP\/1.1 200/);
});

test('nesting, names, formulas, series and points past their limits are refused', async () => {
  const record = (settings, message) => assertRefused('POST', '/sessions', JSON.stringify(settings), message);
  await assertRefused('POST', '/sessions', '['.repeat(100_000), /nested more than 32/);
  await record({ name: 'n'.repeat(10_000) }, /name/);
  await record({ counters: ['c'.repeat(10_000)] }, /long|no counter/);
  await record({ counters: [`x=${'1+'.repeat(3000)}1`] }, /4096/);
  await record({ counters: [`x=${'('.repeat(1000)}1${')'.repeat(1000)}`] }, /deep|nest/);
  await record({ counters: Array.from({ length: 3000 }, (_, at) => `f${at}=sys.mem_used`) }, /2048/);
  await record({ target: { app: 'a'.repeat(10_000) } }, /1023/);
  await assertRefused('POST', '/sessions/1/markers', JSON.stringify({ text: 'm'.repeat(100_000), t: 0 }), /marker/);
  await assertRefused('GET', '/sessions/1/samples?points=100001', undefined, /100000/);
  await assertRefused('GET', '/now?interval_ms=60000', undefined, /10000/);
  await assertRefused('GET', `/compare?base=1&new=1${'&fail_if=a'.repeat(65)}`, undefined, /64 rules/);
  assert.equal((await server.api('GET', '/sessions')).sessions.length, 1);
});

test('an oversized WebSocket frame closes its connection at its header', async () => {
  const { socket, closed, received } = await openBareLive(server);
  socket.write(Buffer.from([0x81, 0xff, 0, 0, 0, 0, 0x40, 0, 0, 0]));
  await closed;
  assert.ok(received().endsWith('\x88\x02\x03\xf1'), 'close code 1009');

  const live = await openLive(server.url);
  for (let piece = 0; piece < 3; piece++) live.socket.send(' '.repeat(MAX_JSON_BYTES / 2), { fin: false });
  assert.equal(await live.closed, 1009);
});

test('one live client too many is refused before the upgrade, while the API still answers', async () => {
  const admitted = () => openLive(server.url).catch(({ status }) => assert.equal(status, 503));
  const clients = [];
  while (clients.length < MAX_LIVE_CLIENTS) clients.push(await until(admitted));
  await assert.rejects(openLive(server.url), { status: 503 });
  await server.api('GET', '/sessions');
  clients.pop().socket.terminate();
  clients.push(await until(admitted));
  for (const { socket } of clients) socket.terminate();
});

test('more clients than workers are all answered, and not all are kept alive', async () => {
  const clients = await Promise.all(Array.from({ length: 80 }, () => openSocket(server, head('HEAD /'))));
  await until(() => clients.every(({ received }) => received().startsWith('HTTP/1.1 200')));
  for (const { socket } of clients) socket.destroy();
  const closing = clients.filter(({ received }) => received().includes('Connection: close')).length;
  assert.ok(closing > 0 && closing < clients.length, `${closing} closed`);
});

test('none of that took much memory', { skip: isSanitized && 'built with sanitizers' }, () => {
  assert.ok(kilobytes('VmHWM') < 32 << 10, `${kilobytes('VmHWM')} kB`);
});
