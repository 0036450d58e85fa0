// openapi.json against the real binary. Each route is called by the API page's own curl example.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { curlOptions, examplePath, operationsOf, resolve } from '../../web/api-page/description.js';
import { hwscopeJson, program, scratch, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { faults } from '../support/openapi.mjs';
import { openLive } from '../support/wire.mjs';

const READERS = ['listSessions', 'getSession', 'getSamples', 'getSummary', 'getEvents', 'getSchedule', 'getProfile', 'getExplanations', 'getDiagnosis'];
const folder = scratch();
const called = new Set();
let server, api, operations;

before(async () => {
  server = await serve({ args: ['--simulate-gpu', 'G710'] });
  api = await server.api('GET', '/openapi.json');
  operations = Object.fromEntries(operationsOf(api).map((operation) => [operation.operationId, operation]));
});
after(() => server.stop());

/** Runs the example, after `edit` has had the command. Gives the answer, which must be as described. */
async function call(id, expected, edit = (command) => command) {
  const operation = operations[id];
  const command = edit(`'${server.url}${examplePath(operation)}' ${curlOptions(operation)}`);
  const script = `curl -q -s --noproxy '*' -w '%{stderr}%{http_code} %{content_type}' ${command}`;
  const { stdout, stderr } = await start('sh', ['-c', script], { cwd: folder }).done;
  const [status, type] = stderr.split(/[ ;]/);
  assert.equal(Number(status), expected, `${command}: ${stdout}`);
  const { content } = resolve(api, expected < 400 ? operation.responses[status] : operation.responses.default);
  const described = content[type] ?? content['*/*'];
  assert.ok(described, `${id} answers ${type}`);
  if (expected < 400) called.add(id);
  if (!described.schema) return stdout;
  assert.deepEqual(faults(api, described.schema, JSON.parse(stdout)), [], id);
  return JSON.parse(stdout);
}

const adding = (query) => (command) => command.replace(/' /, `${command.includes('?') ? '&' : '?'}${query}' `);
const sampled = () => until(async () => (await server.api('GET', '/sessions/latest')).samples > 20);

test('the checker finds a wrong type, a missing member and an undescribed one', () => {
  assert.deepEqual(faults(api, api.components.schemas.Marker, { id: 1, kind: null, t: '1', colour: 1 }), [
    '.text is missing',
    '.t is "1", not number',
    '.colour is not described',
  ]);
});

test('the routes about the device and the server answer as described', async () => {
  for (const id of ['getDevice', 'getCounters', 'getApps', 'getNow', 'getMetrics', 'getOpenApi']) await call(id, 200);
  await call('getCounters', 200, (command) => command.replace(/\?[^']*/, ''));
  const { code } = await call('makeCode', 201);
  await call('tradeCode', 200, (command) => command.replace('CODE', code));
  await call('tradeCode', 401);
});

test('a recording, and each kind of live message, is as described', async () => {
  const live = await openLive(server.url);
  await call('startSession', 201);
  await call('startSession', 409);
  await call('addMarker', 201);
  await call('putValues', 201);
  await call('editMarker', 200);
  await call('deleteMarker', 200);
  await call('addMarker', 201);
  await sampled();
  await live.next('batch', ({ series }) => series.length > 0);
  await call('stopSession', 200);
  await call('editSession', 200);
  live.say({ type: 'watch', id: 1 });
  assert.equal((await live.next('accepted')).id, 1);
  live.say({ type: 'watch', id: 2, counters: ['no-such-counter'] });
  assert.equal((await live.next('error')).id, 2);
  live.socket.close();
  const { schema } = operations.watchLive.responses[101].content['application/json'];
  assert.deepEqual([...new Set(live.messages.flatMap((message) => faults(api, schema, message)))], []);
  assert.equal(new Set(live.messages.map(({ type }) => type)).size, schema.oneOf.length);
  called.add('watchLive');
});

test('the routes that read a session answer as described', async () => {
  for (const id of READERS) await call(id, 200);
  await call('getSamples', 200, adding('from=20&to=60'));
});

test("so they do for a command's session, with spans, frames and findings", async () => {
  const counters = ['-e', 'overview,gpu.all', '--simulate-gpu', 'G710', '--interval', '5ms'];
  await hwscopeJson(['record', '--db', server.db, ...counters, '--', program('annotated')]);
  const answers = {};
  for (const id of READERS) answers[id] = await call(id, 200);
  assert.ok(answers.getSummary.frames && answers.getSummary.spans.length > 0);
  assert.ok((await call('getDiagnosis', 200, adding('thresholds=overdraw=0.5'))).findings.length > 0);
});

test('a comparison is as described, in each format', async () => {
  await server.api('POST', '/sessions', { name: 'after', interval_ms: 10 });
  await server.api('POST', '/sessions/latest/markers', { text: 'boss fight' });
  await sampled();
  await server.api('POST', '/sessions/latest/stop');
  const rules = 'fail_if=sys.mem_used>%2B900%25&fail_if=sys.cpu_util>101';
  assert.ok((await call('compare', 200, adding(`scenes=true&${rules}`))).gate.rules.length >= 2);
  assert.match(await call('compare', 200, adding('format=markdown')), /\|/);
  assert.match(await call('compare', 200, adding('format=html')), /<html/);
});

test('export, import and delete answer as described', async () => {
  await call('exportSession', 200);
  assert.equal((await call('importSession', 200)).duplicate, true);
  await call('deleteSession', 200);
  assert.equal((await call('importSession', 201)).name, 'after');
});

test('each route takes exactly the parameters described', async () => {
  for (const [id, { parameters }] of Object.entries(operations)) {
    const { hint } = (await call(id, 400, (command) => adding('nonsense=1')(command).replace(/-o \S+/, ''))).error;
    const described = parameters.filter((one) => one.in === 'query').map(({ name }) => name);
    assert.deepEqual(hint.split(': ')[1]?.split(' ').sort() ?? [], described.sort(), id);
  }
});

test('every row of the table of routes is described, and was called', () => {
  assert.deepEqual([...called].sort(), Object.keys(operations).sort());
  const table = readFileSync(join(sourceFolder, 'server/http/routes.c'), 'utf8');
  assert.equal(table.match(/^ {4}{"[A-Z]+",/gm).length, Object.keys(operations).length);
});
