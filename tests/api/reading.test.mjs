// The habits of reading: sessions by name, aliases, and a table at an interval.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore } from '../support/hwscope.mjs';

const names = ({ series }) => series.map(({ name }) => name);

test('commands take a name: its newest session to read, and only a unique one to delete', async () => {
  const db = await storeDescribed(['Boss fight', 'menu', 'menu'].map((name) => ({ name, series: { 'prog.n': 1 } })));
  const run = (...args) => hwscope([...args, '--db', db]);
  assert.match((await run('show', ' boss FIGHT')).stdout, /^Session 1,[^]*from 0.000 s to 1.000 s/);
  assert.equal((await hwscopeJson(['export', 'menu', '--db', db])).session.id, 3);
  assert.equal((await run('diagnose', 'menu')).code, 0);
  assert.match((await run('show', 'menus')).stderr, /no session "menus"[^]*did you mean menu/);
  assert.match((await run('delete', 'menu')).stderr, /2 sessions are named "menu"[^]*3, 2/);
  assert.deepEqual(await hwscopeJson(['delete', 'Boss fight', '--db', db]), { deleted: 1 });
  assert.equal((await hwscopeJson(['sessions', '--db', db])).sessions.length, 2);
});

test('an alias and its full name are one series, also in a session that stored the alias', async () => {
  const db = newStore();
  assert.deepEqual(names(await hwscopeJson(['record', '--db', db, '-e', 'faults,page-faults,cpu.FAULTS', '--', 'true'])), ['cpu.page-faults']);
  assert.deepEqual(names(await hwscopeJson(['show', '1', '--db', db, '-e', 'faults,page-faults'])), ['cpu.page-faults']);
  const old = await storeDescribed([{ series: { 'cpu.cs': 1 } }]);
  assert.deepEqual(names(await hwscopeJson(['show', '1', '--db', old, '-e', 'context-switches,cs'])), ['cpu.cs']);
});

test('an export at an interval has every series in every row, and still sums to the totals', async () => {
  const series = {
    'prog.n': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    'prog.slow': { period: 250, values: 50 },
    'sys.temp': gauge([40, 50], '°C', { period: 500 }),
  };
  const db = await storeDescribed([{ series, markers: [[450, 'boss']] }]);
  const run = (...args) => hwscope(['export', '1', '--db', db, ...args]);
  // The samples of r are those of `slow`, in which n is 4.5, 10.5, 17 and 23. A row takes its share of each.
  assert.deepEqual((await run('-e', '*,r=n/slow', '--interval', '400ms')).stdout.trim().split('\n'), [
    't_ms,duration_ms,prog.n,prog.slow,sys.temp,user.r,marker',
    '400,400,10,80,40,0.135,',
    '800,400,26,80,47.5,0.3225,boss',
    '1000,200,19,40,50,0.46,',
  ]);
  assert.match((await run('--interval', '1ns')).stderr, /at most 10000000 rows/);
});
