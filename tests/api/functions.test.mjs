// Functions in a comparison and in a diagnosis.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore, program } from '../support/hwscope.mjs';
import { storeStacks } from '../support/stacks.mjs';

/** Stores a run in which each stack has so many samples of 1 ms. */
async function storeRun(db, counts, event) {
  const stacks = Object.entries(counts).flatMap(([stack, count]) => Array(count).fill(stack));
  await storeStacks(2, stacks.map((stack, at) => [at + 1, 1, stack]), event, db);
}

test('the function that regressed comes first, with a new one, and the others stay quiet', async () => {
  const db = newStore();
  for (const [solve, more] of [[300, {}], [450, { 'main;log': 40 }]])
    for (const jitter of [0, 2, -2, 1, -1])
      await storeRun(db, { 'main;step;solve': solve + jitter, 'main;draw': 400 - jitter, 'main;rare': 3 + jitter, ...more });
  const args = ['compare', '--db', db, '1..5', '6..10', '--per', 'total'];
  const { functions } = await hwscopeJson(args);
  const rows = functions.map(({ name, base, new: changed, verdict }) => [name, base, changed, verdict]);
  assert.deepEqual(rows.slice(0, 1), [['log', 0, 40, 'higher']]);
  assert.deepEqual(rows.slice(1, 3).sort(), [['solve', 300, 450, 'higher'], ['step', 300, 450, 'higher']]);
  assert.deepEqual(rows.slice(3), [['main', 703, 893, 'higher'], ['draw', 400, 400, 'no clear change']]);
  assert.match((await hwscope(args)).stdout, /^solve +300 ms +450 ms +\+50\.0%/m);
  const single = await hwscopeJson(['compare', '--db', db, '3', '7']);
  assert.deepEqual(single.functions.map(({ name }) => name).slice(3), ['log', 'draw']);
  const perSecond = (await hwscopeJson(args.slice(0, -2))).functions.find(({ name }) => name === 'solve');
  assert.deepEqual([perSecond.base, perSecond.unit], [150, 'ms/s']);
});

test('functions get no verdict from lost samples, unlike events or one side alone', async () => {
  const db = newStore();
  await storeRun(db, { main: 100 });
  await storeRun(db, { main: 50, '[lost]': 50 });
  await storeRun(db, { main: 100 }, 'cpu.page-faults');
  await storeDescribed([{ series: { 'prog.n': 1 } }], db);
  const against = (id) => hwscopeJson(['compare', '--db', db, '1', id]);
  assert.equal((await against('2')).functions.find(({ name }) => name === 'main').verdict, 'cannot tell');
  for (const [id, words] of Object.entries({ 3: /different events/, 4: /Only base has stacks/ })) {
    const { functions, warnings } = await against(id);
    assert.deepEqual([functions, words.test(warnings.join())], [null, true]);
  }
});

const paranoid = Number(readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const withPerf = { skip: process.getuid() !== 0 && paranoid > 2 && 'perf events are closed to this user' };

test("cpu_bound names its thread's heaviest functions, as the profile has them", withPerf, async () => {
  const db = newStore();
  await hwscopeJson(['record', '--db', db, '--stacks', '--duration', '600ms', '--', 'sh', '-c', 'while :; do :; done']);
  const { findings } = await hwscopeJson(['diagnose', '--db', db, '1', '--set', 'thread_busy=0']);
  const { thread, functions } = findings.find(({ id }) => id === 'cpu_bound');
  const profile = await hwscopeJson(['profile', '--db', db, '1', '--thread', `${thread.tid}`]);
  assert.deepEqual([thread.name, functions[0].name], ['sh', profile.functions[0].name]);
  assert.ok(Math.abs(functions[0].percent - (100 * profile.functions[0].self_ms) / profile.total_ms) < 0.01);
});

test('a program whose slow frames sleep is limited by waiting', withPerf, async () => {
  const db = newStore();
  await hwscopeJson(['record', '--db', db, '--explain', '--', program('paced_frames'), '60x10', '1x800', '20x10']);
  const diagnose = (...args) => hwscopeJson(['diagnose', '--db', db, '1', '--set', 'target_fps=1000,waiting=25', ...args]);
  const { limit, slow_frames, causes, timeline } = await diagnose();
  const explained = await hwscopeJson(['explain', '--db', db, '1']);
  assert.deepEqual([limit, slow_frames, causes[0].cause], ['waiting', explained.text, 'blocked']);
  const longest = [...explained.slow].sort((a, b) => b.ms - a.ms)[0];
  assert.equal(timeline.find(({ to }) => to > longest.start + 400).limit, 'waiting');
  assert.notEqual((await diagnose('--set', 'waiting=99')).limit, 'waiting');
});
