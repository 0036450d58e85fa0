// Spans from a program to the store and the routes, and what else a stored session is asked.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { storeDescribed } from '../support/described.mjs';
import { binary, hwscope, hwscopeJson, newStore, program, scratch, serve, start } from '../support/hwscope.mjs';

const sum = (list, key) => list.reduce((total, item) => total + item[key], 0);
const named = (list, name) => list.find((item) => item.name === name);

test('every span of a flood is stored or counted as lost, and none is drawn silently', async (t) => {
  const db = newStore();
  await hwscopeJson(['record', '--db', db, '-e', 'wall.time', '--', program('spans'), '600000', '0']);
  const { session, spans } = await hwscopeJson(['show', '1', '--db', db]);
  const stored = sum(spans, 'count');
  assert.equal(stored + session.lost.spans, 600000);
  assert.deepEqual([session.lost_events, session.markers.map(({ text }) => text)], [session.lost.spans, ['done']]);
  assert.equal(session.messages.some(({ message }) => /were lost/.test(message)), session.lost.spans > 0);
  assert.ok(statSync(db).size < 100_000 + 8 * stored);

  const server = await serve({ db });
  t.after(server.stop);
  const { events, omitted, summaries, threads } = await server.api('GET', '/sessions/1/events?points=100');
  assert.deepEqual([events.length, omitted, sum(summaries, 'count')], [100, stored - 99, stored]);
  assert.ok(Math.abs(sum(summaries, 'total_ms') - sum(spans, 'total_ms')) < 0.01);
  assert.ok(Math.abs(Math.max(...events.map(({ start: from, end }) => end - from)) - Math.max(...spans.map(({ max_ms }) => max_ms))) < 0.001);
  assert.deepEqual(threads, [{ tid: summaries[0].thread, name: 'spans' }]);
});

test("a span gets its own thread's counts, or says that they are the process's", async (t) => {
  const db = newStore();
  const record = (...more) => hwscope(['record', '--db', db, '-e', 'page-faults', '--interval', '20ms', ...more, '--', program('spans')]);
  const results = await Promise.all([record('--name', 'process'), record('--name', 'threads', '--per-thread')]);
  if (results.some(({ code }) => code === 3)) return t.skip('no perf events here');
  const { sessions } = await hwscopeJson(['sessions', '--db', db]);
  async function faults(session) {
    const { spans } = await hwscopeJson(['show', String(named(sessions, session).id), '--db', db]);
    return ['sleeping', 'faulting'].map((name) => named(named(spans, name).series, 'cpu.page-faults'));
  }
  const [sleeping, faulting] = await faults('threads');
  assert.deepEqual([sleeping.own_thread, sleeping.total < 50, faulting.own_thread, faulting.total > 1000], [true, true, true, true]);
  assert.deepEqual((await faults('process')).map((figure) => figure.own_thread), [false, false]);

  const server = await serve({ db });
  t.after(server.stop);
  const { threads } = await server.api('GET', '/sessions/1/events');
  assert.deepEqual(threads.map(({ name }) => name).sort(), ['sleeper', 'spans']);
});

test('a span that a range cuts keeps its length', async (t) => {
  const db = await storeDescribed([{ series: { 'cpu.cycles': 100 }, spans: [[0, 200, 'step'], [200, 400, 'step'], [400, 600, 'step'], [600, 800, 'step']] }]);
  const server = await serve({ db });
  t.after(server.stop);
  const [step] = (await server.api('GET', '/sessions/1/summary?from=200&to=700')).spans;
  assert.deepEqual([step.count, step.cut, step.min_ms, step.mean_ms, step.max_ms, step.total_ms, step.series[0].total], [3, 1, 200, 200, 200, 500, 500]);
});

test('importing a session again adds what it has gained, and a renamed one stays apart', async (t) => {
  const [here, there] = [await serve({ db: await storeDescribed([{ name: 'run', series: { 'cpu.cycles': 1 }, markers: [[5, 'first']] }]) }), await serve()];
  t.after(here.stop);
  t.after(there.stop);
  const file = join(scratch(), 'run.hwscope');
  async function send() {
    assert.equal((await hwscope(['export', '1', '--db', here.db, '--format', 'hwscope', '-o', file])).code, 0);
    return hwscopeJson(['import', file, '--db', there.db]);
  }
  await send();
  await there.api('POST', '/sessions/1/markers', { text: 'theirs', t: 7 });
  await there.api('PATCH', '/sessions/1', { notes: 'theirs', tags: ['a'] });
  await here.api('POST', '/sessions/1/markers', { text: 'ours', t: 9 });
  await here.api('PATCH', '/sessions/1', { notes: 'ours', tags: ['A', 'b'] });
  const merged = await send();
  assert.deepEqual([merged.id, merged.duplicate, merged.merged, merged.notes, merged.tags], [1, false, true, 'theirs\n\nours', ['a', 'b']]);
  assert.deepEqual(merged.markers.map(({ id, text }) => [id, text]), [[1, 'first'], [2, 'theirs'], [3, 'ours']]);
  assert.deepEqual(await send(), { ...merged, duplicate: true, merged: false });
  await here.api('PATCH', '/sessions/1', { name: 'renamed' });
  assert.deepEqual([(await send()).name, (await there.api('GET', '/sessions/1')).name], ['renamed', 'run']);
});

test('a pipe of something else is refused before it ends', async () => {
  const { child, done } = start(binary, ['import', '-', '--db', newStore()]);
  child.stdin.write('This is no session, and more may follow.');
  assert.match((await done).stderr, /not a session exported by hwscope/);
});

test('sessions are found by id, and in any case of any alphabet', async (t) => {
  const names = ['Überlauf', 'ΟΔΟΣ', 'Straße Уровень'];
  const server = await serve({ db: await storeDescribed(names.map((name) => ({ name, series: { 'cpu.cycles': 1 } }))) });
  t.after(server.stop);
  for (const [search, ids] of Object.entries({ üBER: [1], οδος: [2], 'уРОВЕНЬ STRASSE': [3], 2: [2], '#3': [3], '1 οδος': [] })) {
    const { sessions } = await server.api('GET', `/sessions?${new URLSearchParams({ search })}`);
    assert.deepEqual(sessions.map(({ id }) => id), ids, search);
  }
});
