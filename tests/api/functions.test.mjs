// Functions in a comparison and in a diagnosis.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore } from '../support/hwscope.mjs';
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
