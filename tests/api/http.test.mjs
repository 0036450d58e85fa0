// The server's manners: pages, errors, parameters, downloads, listening and stopping.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { hwscope, hwscopeJson, newStore, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { head, openLive, openSocket, send } from '../support/wire.mjs';

let server, root;
before(async () => {
  server = await serve();
  root = `${server.url}/api/v1`;
  await server.api('POST', '/sessions', { name: '../"menu"\\ é: 1', counters: ['sys.mem_used'], interval_ms: 10 });
  await until(async () => (await server.api('GET', '/sessions/latest')).samples > 0);
  await server.api('POST', '/sessions/latest/stop');
});
after(() => server.stop());

async function assertRefused(method, path, body, status, message) {
  const answer = await send(root + path, { method, body });
  assert.equal(answer.status, status, `${method} ${path}: ${answer.text}`);
  assert.match(answer.json.error.message, message);
  assert.ok(answer.json.error.hint, `${method} ${path} has no hint`);
  return answer;
}

test('a page comes plain or gzipped, and not again while its ETag holds', async () => {
  const source = readFileSync(join(sourceFolder, 'web/index.html'));
  const plain = await send(`${server.url}/`);
  assert.deepEqual(plain.bytes, source);
  assert.match(plain.headers['content-type'], /^text\/html/);
  const gzipped = await send(`${server.url}/`, { headers: { 'Accept-Encoding': 'gzip' } });
  assert.deepEqual(gunzipSync(gzipped.bytes), source);
  const headers = { 'If-None-Match': plain.headers.etag };
  assert.equal((await send(`${server.url}/`, { headers })).status, 304);
  assert.equal((await send(`${server.url}/main.js`, { headers })).status, 200);
});

test("the pages' libraries are those that package.json pins", async () => {
  const { dependencies } = JSON.parse(readFileSync(join(sourceFolder, 'package.json')));
  assert.ok((await send(`${server.url}/vendor/chart.js`)).text.includes(`v${dependencies['chart.js']}`));
  const zoom = await send(`${server.url}/vendor/chartjs-plugin-zoom.js`);
  assert.ok(zoom.text.includes(`v${dependencies['chartjs-plugin-zoom']}`));
});

test('a folder gives its index, and no path reaches a file of the device', async () => {
  assert.equal((await send(`${server.url}/phone`)).headers.location, '/phone/');
  assert.equal((await send(`${server.url}/phone/`)).status, 200);
  for (const path of [`/../../..${server.db}`, `/%2e%2e/%2e%2e${server.db}`, server.db, '/vendor/'])
    assert.equal((await send(server.url, { path })).status, 404, path);
});

test('HEAD has no body, and a connection serves request after request', async () => {
  const requests = ['HEAD /', 'HEAD /api/v1/sessions/1/export', 'GET /api/v1/nothing'].map((line) => head(line));
  const { closed, received } = await openSocket(server, requests.join('') + head('HEAD /', 'Connection: close'));
  await closed;
  assert.deepEqual(received().match(/^HTTP\/1.1 \d+/gm), [200, 200, 404, 200].map((code) => `HTTP/1.1 ${code}`));
  assert.doesNotMatch(received(), /<html|mem_used/);
});

test('each mistake gets its cause and a remedy, and changes nothing', async () => {
  const sessions = await server.api('GET', '/sessions');
  await assertRefused('GET', '/sesions', undefined, 404, /nothing at \/api\/v1\/sesions/);
  assert.equal((await assertRefused('PUT', '/sessions/1', undefined, 405, /PUT/)).headers.allow, 'GET, PATCH, DELETE');
  await assertRefused('GET', '/sessions/1/stop', undefined, 405, /GET/);
  await assertRefused('DELETE', '/sessions/99', undefined, 404, /99/);
  await assertRefused('GET', '/live', undefined, 400, /WebSocket/);
  await assertRefused('GET', '/sessions/1/samples?form=0', undefined, 400, /no parameter "form"/);
  await assertRefused('GET', '/sessions/1/samples?from=soon', undefined, 404, /no marker "soon"/);
  await assertRefused('GET', '/sessions/1/samples?to=1e999', undefined, 404, /1e999/);
  await assertRefused('GET', '/sessions/1/samples?points=0', undefined, 400, /points=0/);
  await assertRefused('GET', '/sessions/1/samples?from=1&from=2', undefined, 400, /twice/);
  await assertRefused('GET', '/sessions/1/export?format=xls', undefined, 400, /xls/);
  await assertRefused('GET', '/sessions/1/export?series=sys.nothing', undefined, 400, /sys.nothing/);
  await assertRefused('GET', '/sessions?search=a%00', undefined, 400, /NUL/);
  await assertRefused('GET', '/now?per_cpu=perhaps', undefined, 400, /per_cpu/);
  await assertRefused('GET', '/now?interval_ms=0', undefined, 400, /interval_ms/);
  await assertRefused('GET', '/compare?base=1', undefined, 400, /both base and new/);
  await assertRefused('POST', '/sessions', '{name: 1}', 400, /not valid JSON/);
  await assertRefused('POST', '/sessions', '{} {}', 400, /not valid JSON/);
  await assertRefused('POST', '/sessions', '[]', 400, /not an object/);
  await assertRefused('POST', '/sessions', '{"interval": 1}', 400, /no field "interval"/);
  await assertRefused('POST', '/sessions', '{"target": {"command": "true"}}', 400, /no field "command"/);
  await assertRefused('POST', '/sessions', '{"counters": ["sys.cpu_utl"]}', 400, /sys.cpu_utl/);
  await assertRefused('POST', '/sessions/1/markers', '{}', 400, /needs a text/);
  await assertRefused('POST', '/sessions/1/markers', '{"text": "a", "t": "1"}', 400, /must be a number/);
  await assertRefused('POST', '/import', 'not an export', 422, /./);
  assert.deepEqual(await server.api('GET', '/sessions'), sessions);
});

test('a query works as people type it', async () => {
  const names = async (query) => (await server.api('GET', `/now?${query}`)).series.map(({ name }) => name);
  const both = await names('series=sys.mem_used,sys.mem_available');
  assert.deepEqual(await names('Series=sys.mem-used&series=+SYS.MEM_AVAILABLE&Interval-ms=5&pid=&'), both);
  assert.ok((await names('series=sys.cpu_util&per_cpu')).some((name) => name.includes('@cpu')));
  assert.equal((await server.request('GET', '/sessions/latest/samples/?series=&from=&to=&points=')).status, 200);
});

test('a body may be chunked, have a byte order mark, or wait for a go-ahead', async () => {
  const headers = { 'Transfer-Encoding': 'chunked' };
  const chunked = await send(`${root}/sessions/1`, { method: 'PATCH', headers, body: '\uFEFF{"notes": "a"}\r\n' });
  assert.equal(chunked.json.notes, 'a');

  const body = '{"notes": "b"}';
  const patch = head('PATCH /api/v1/sessions/1', 'Expect: 100-continue', `Content-Length: ${body.length}`);
  const { socket, received } = await openSocket(server, patch);
  await until(() => received().includes('100 Continue'));
  socket.write(body);
  await until(() => received().includes('"notes":"b"'));
  socket.destroy();
});

test("a download has a safe name, whatever the session's, and the command's bytes", async () => {
  const { headers, text } = await send(`${root}/sessions/1/export?format=csv`);
  assert.equal(headers['content-disposition'], 'attachment; filename="session-1-menu-1.csv"');
  assert.equal(text, (await hwscope(['export', '1', '--format', 'csv', '--db', server.db])).stdout);

  const old = await openSocket(server, 'GET /api/v1/sessions/1/export HTTP/1.0\r\nHost: localhost\r\n\r\n');
  await old.closed;
  assert.ok(old.received().endsWith(`\r\n\r\n${text}`));
});

test('routes and commands print the same JSON', async () => {
  assert.deepEqual(await server.api('GET', '/sessions'), await hwscopeJson(['sessions', '--db', server.db]));
  assert.deepEqual(await server.api('GET', '/sessions/1/summary'), await hwscopeJson(['show', '1', '--db', server.db]));
});

test('an address that cannot be listened on gets its cause and a remedy', async () => {
  for (const [listen, expected, message] of [
    [new URL(server.url).host, 1, /already in use[^]*--listen/],
    ['127.0.0.1:65536', 2, /not an address and a port[^]*127.0.0.1:8080/],
    ['phone:0', 2, /not an address and a port/],
    ['0,0.0.0.0:0', 2, /not an address and a port/],
  ]) {
    const { code, stdout, stderr } = await hwscope(['serve', '--listen', listen, '--db', newStore()]);
    assert.match(stderr, message);
    assert.deepEqual([code, stdout], [expected, '']);
  }
});

test('it stops cleanly with clients connected, and its port can be taken again at once', async () => {
  const first = await serve({ listen: 'localhost:0' });
  const live = await openLive(first.url);
  const halfSent = await openSocket(first, 'GET / HT');
  await live.next('batch');
  const { code, stderr } = await first.stop();
  assert.deepEqual([code, stderr], [0, '']);
  await Promise.all([live.closed, halfSent.closed]);
  await (await serve({ listen: new URL(first.url).host })).stop();
});

test('--port chooses the port, and deploy/run knows every option before it builds', async () => {
  const taken = await hwscope(['serve', '--db', server.db, '--port', new URL(server.url).port]);
  assert.match(taken.stderr, /already in use/);
  assert.equal((await hwscope(['serve', '--port', 'eighty'])).code, 2);

  const run = (...args) => start(join(sourceFolder, 'deploy/run'), args).done;
  const { stdout } = await run('--help');
  for (const [option] of (await hwscope(['serve', '--help'])).stdout.matchAll(/--(?!help)[a-z-]+/g))
    assert.ok(stdout.includes(option), option);
  for (const args of [['--prot', '80'], ['--port', 'x'], ['--db']]) {
    const { code, stderr } = await run(...args);
    assert.equal(code, 2);
    assert.match(stderr, /^deploy\/run: /);
  }
});
