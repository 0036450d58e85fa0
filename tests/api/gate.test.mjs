// hwscope compare --fail-if.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore, program } from '../support/hwscope.mjs';

/** Gives the exit code, and what was printed. */
async function gate(db, base, changed, rules, ...more) {
  const flags = [rules].flat().flatMap((rule) => ['--fail-if', rule]);
  const { code, stdout, stderr } = await hwscope(['compare', '--db', db, base, changed, ...flags, ...more]);
  return { code, text: stdout + stderr };
}

async function assertGate(expected, words, ...args) {
  const { code, text } = await gate(...args);
  assert.equal(code, expected, text);
  assert.match(text, words);
}

const runs = (name, values, more = {}) => values.map((value) => ({ name, series: { 'prog.n': value }, ...more }));

test('a real command with 20% more page faults trips the gate, and the same command does not', async (t) => {
  const db = newStore();
  const { counters } = await hwscopeJson(['list', 'page-faults']);
  if (!counters[0].available) return t.skip(counters[0].reason);
  for (const [name, pages] of Object.entries({ base: 10_000, same: 10_000, more: 12_000 }))
    await hwscopeJson([
      'stat',
      '--db',
      db,
      '-e',
      'page-faults',
      '-r',
      '5',
      '--name',
      name,
      '--',
      program('touch_pages'),
      `${pages}`,
    ]);
  await assertGate(1, /not explained by noise/, db, 'base', 'more', 'cpu.page-faults>+5%');
  await assertGate(0, /within the limit/, db, 'base', 'same', 'cpu.page-faults>+5%');
});

test('a change trips when it passes its threshold and noise does not explain it', async () => {
  const db = await storeDescribed([
    ...runs('base', [1000, 1010, 990]),
    ...runs('up', [1100, 1110, 1090]),
    ...runs('noisy', [700, 1100, 1500]),
    ...runs('zero', [0, 0, 0]),
  ]);
  await assertGate(1, /\+10% is past the limit/, db, 'base', 'up', 'n>+5%');
  await assertGate(0, /within/, db, 'base', 'up', 'n>+10%');
  await assertGate(1, /past/, db, 'base', 'up', 'n>=+10%');
  await assertGate(0, /within/, db, 'base', 'up', 'n<-5%');
  await assertGate(1, /past/, db, 'up', 'base', 'n<-5%');
  await assertGate(1, /past/, db, 'base', 'up', 'n>+500');
  await assertGate(0, /noise could explain it/, db, 'base', 'noisy', 'n>+5%');
  await assertGate(1, /past/, db, 'base', 'noisy', 'n<+20%');
  await assertGate(1, /past/, db, 'zero', 'base', 'n>+5%');
  await assertGate(1, /threshold alone/, db, '1', '4', 'n>+5%');
  await assertGate(0, /threshold alone/, db, '1', '2', 'n>+5%');
});

test('only the gated series count in the correction', async () => {
  const others = Object.fromEntries(Array.from({ length: 199 }, (_, n) => [`prog.other${n}`, 5]));
  const run = (name) => (value) => ({ name, length: 100, series: { 'prog.n': value, ...others } });
  const db = await storeDescribed([...[980, 1000, 1020].map(run('a')), ...[1080, 1100, 1120].map(run('b'))]);
  const { code, text } = await gate(db, 'a', 'b', 'prog.n>+5%', '--json');
  const { series, gate: judged } = JSON.parse(text);
  assert.deepEqual([code, judged.result, judged.rules[0].verdict], [1, 'fail', 'higher']);
  assert.equal(series.find(({ name }) => name === 'prog.n').verdict, 'no clear change');
});

test('a budget looks at the new side alone, in the units that people use', async () => {
  const series = { 'frame.fps': gauge(55, 'fps'), 'gpu.util': gauge(95), 'app.rss': gauge(600e6, 'bytes') };
  const db = await storeDescribed([{ series: { 'prog.n': 1 } }, { series }]);
  await assertGate(1, /55 fps is under the budget of 58 fps/, db, '1', '2', 'frame.fps<58');
  await assertGate(1, /95% is over the budget of 90%/, db, '1', '2', 'gpu.util>90%');
  await assertGate(0, /within/, db, '1', '2', ['FPS < 50 fps', 'rss > 1 GiB', 'half=app.rss/2>301M']);
  await assertGate(2, /is in "ms", but the series is compared in "bytes"/, db, '1', '2', 'rss>5ms');
  await assertGate(2, /in quotes/, db, '1', '2', 'frame.fps');
});

test('missing data never passes', async () => {
  const db = await storeDescribed([
    ...runs('good', [100, 100]),
    ...runs('one is empty', [100, null]),
    ...runs('empty', [null]),
    ...runs('interrupted', [100], { interrupted: true }),
    ...runs('crashed', [100], { conditions: { exit_code: '139' } }),
    ...runs('gappy', [(t) => (t < 500 ? 100 : null)], { lost: 5 }),
    { name: 'other', series: { 'prog.m': 100 } },
    ...runs('worse', [200, 200]),
  ]);
  for (const side of ['one is empty', 'empty', 'interrupted', 'crashed', 'gappy', 'other'])
    for (const rule of ['prog.n>+5%', 'prog.n>1e9']) await assertGate(3, /could not measure/, db, 'good', side, rule);
  await assertGate(3, /not measured in session 5/, db, 'empty', 'good', 'prog.n>+5%');
  await assertGate(3, /did you mean prog\.n/, db, 'good', 'good', 'prog.nn>+5%');
  await assertGate(3, /no session is named/, db, 'yesterday', 'good', 'prog.n>+5%');
  await assertGate(3, /no marker/, db, 'good', 'good', 'prog.n>+5%', '--from', 'boss');
  await assertGate(1, /Gate: fail/, db, 'good', 'worse', ['prog.n>+5%', 'frame.fps<58']);
});

test('with --scenes, a regression in one scene trips the gate though the whole is better', async () => {
  const markers = [
    [0, 'menu'],
    [800, 'boss'],
  ];
  const run = (menu, boss, count = 2) => ({
    series: { 'prog.n': (t) => (t < 800 ? menu : boss) },
    markers: markers.slice(0, count),
  });
  const db = await storeDescribed([run(100, 100), run(50, 150), run(100, 100, 1)]);
  await assertGate(0, /Gate: pass/, db, '1', '2', 'n>+5%');
  await assertGate(1, /fail +n>\+5% +boss/, db, '1', '2', 'n>+5%', '--scenes');
  await assertGate(3, /could not measure +n>\+5% +boss/, db, '1', '3', 'n>+5%', '--scenes');
});
