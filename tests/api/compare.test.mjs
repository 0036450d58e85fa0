// hwscope compare and GET /compare.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, seededNormal, storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, seriesOf, serve } from '../support/hwscope.mjs';

const compare = (db, ...args) => hwscopeJson(['compare', '--db', db, ...args]);
const runs = (name, values, describe) => values.map((value) => ({ name, ...describe(value) }));
const sides = ({ base, new: changed }) => [base, changed];

async function refusal(db, ...args) {
  const { code, stderr } = await hwscope(['compare', '--db', db, ...args]);
  return `${code} ${stderr}`;
}

test('of 200 stored series with 5 runs a side, a 15% shift at 2% noise is found and the rest stay quiet', async (t) => {
  const normal = seededNormal(2024);
  const run = (name, shift) => ({
    name,
    length: 100,
    series: Object.fromEntries(
      Array.from({ length: 200 }, (_, n) => [`prog.n${n}`, 1e6 * (n === 0 ? shift : 1) * (1 + 0.02 * normal())]),
    ),
  });
  const trials = Array.from({ length: 20 }, (_, trial) => trial);
  const group = (name, shift) => Array.from({ length: 5 }, () => run(name, shift));
  const db = await storeDescribed(trials.flatMap((trial) => [...group(`a${trial}`, 1), ...group(`b${trial}`, 1.15)]));
  const server = await serve({ db });
  t.after(server.stop);
  let [found, alarms] = [0, 0];
  for (const trial of trials) {
    const { series } = await server.api('GET', `/compare?base=a${trial}&new=b${trial}`);
    found += series[0].name === 'prog.n0' && series[0].verdict === 'higher';
    alarms += series.some(({ name, verdict }) => name !== 'prog.n0' && verdict !== 'no clear change');
  }
  assert.ok(found >= 18 && alarms <= 2, `found in ${found} of 20 comparisons, false alarms in ${alarms}`);
});

test('a side is ids or a name, however typed, and a repeated id is one run', async () => {
  const count = (value) => ({ series: { 'prog.n': value } });
  const db = await storeDescribed([
    ...runs('Before', [100, 101], count),
    ...runs('1042', [200, 201], count),
    ...runs('1', [300], count),
  ]);
  const ids = async (side) => (await compare(db, side, '5')).base.sessions.map(({ id }) => id);
  for (const side of ['1,2', ' 1, 2 ', '1 2', '1,2,1,', 'Before', 'before ']) assert.deepEqual(await ids(side), [1, 2]);
  assert.deepEqual(await ids('1042'), [3, 4]);
  assert.deepEqual(await ids('name:1'), [5]);
  assert.deepEqual(await ids('latest'), [5]);
  const repeated = await compare(db, '1,1,1', '3,4');
  assert.deepEqual([repeated.series[0].verdict, repeated.series[0].low], ['noise unknown', null]);
  assert.match((await compare(db, '1', '2')).warnings.join(), /name:1/);
  assert.match(await refusal(db, 'Befor', '5'), /^1 .*no session is named "Befor"[^]*did you mean Before/);
  assert.match(await refusal(db, '1,99', '5'), /^1 .*99/);
  assert.match(await refusal(db, ' ', '5'), /^2 .*empty/);
});

test('steady runs and a base of zero get sound verdicts', async () => {
  const once = (value) => [value, ...Array(9).fill(0)];
  const run = (same, more, fresh, rare) => () => ({
    series: { 'prog.same': same, 'prog.more': more, 'prog.fresh': fresh, 'prog.zero': 0, 'prog.rare': once(rare) },
  });
  const db = await storeDescribed([
    ...runs('a', [1, 2], run(7, 1000, 0, 1)),
    ...runs('b', [1, 2], run(7, 1200, 50, 2)),
  ]);
  const { series } = await compare(db, 'a', 'b');
  assert.deepEqual(
    series.map((one) => [one.name, one.change_percent, one.verdict]),
    [
      ['prog.fresh', null, 'higher'],
      ['prog.more', 20, 'higher'],
      ['prog.rare', 100, 'no clear change'],
      ['prog.same', 0, 'no clear change'],
      ['prog.zero', 0, 'no clear change'],
    ],
  );
});

test('counts go per second, per frame or in total, and a ratio is one of sums', async () => {
  const run = (length, frames, target) => ({
    length,
    target,
    series: {
      'cpu.cycles': { unit: 'cycles', values: (t) => (t < length / 2 ? 100 : 500) },
      'cpu.instructions': 600,
      'cpu.ipc': { formula: 'cpu.instructions / cpu.cycles' },
      'frame.count': { period: 500, values: frames },
    },
  });
  const db = await storeDescribed([
    run(1000, 30),
    run(2000, 15),
    run(1000, 0, { command: 'a' }),
    run(2000, 0, { command: 'b' }),
  ]);
  const cycles = async (...args) => {
    const found = seriesOf(await compare(db, ...args), 'cpu.cycles');
    return [...sides(found), found.unit];
  };
  assert.deepEqual(await cycles('1', '2'), [3000, 3000, 'cycles/s']);
  assert.deepEqual(await cycles('1', '2', '--per', 'Frame'), [50, 100, 'cycles/frame']);
  assert.deepEqual(await cycles('3', '4', '--per', '', '-e', ' '), [3000, 6000, 'cycles']);
  assert.deepEqual(sides(seriesOf(await compare(db, '1', '2'), 'cpu.ipc')), [2, 2]);
  assert.deepEqual(sides((await compare(db, '1', '2', '-e', 'cpi=cycles/instructions')).series[0]), [0.5, 0.5]);
  assert.match((await compare(db, '1', '2', '--per', 'total')).warnings.join(), /length differs/);
  assert.match(await refusal(db, '1', '3', '--per', 'frame'), /^3 .*session 3 has no frames/);
  assert.match(await refusal(db, '1', '2', '--per', 'week'), /^2 /);
  assert.match(await refusal(db, '1', '2', '-e', 'cyles'), /^2 [^]*cpu\.cycles/);
});

test('markers align runs that began at different times, scene by scene', async () => {
  const run = (delay, boss, more = []) => ({
    length: 2000,
    series: { 'prog.n': (t) => (t < delay ? 999 : t < delay + 500 ? 10 : boss) },
    markers: [[delay, 'menu'], [delay + 200, 'throttling began', 'system', 'throttling_began'], [delay + 500, 'Boss'], ...more],
  });
  const db = await storeDescribed([run(100, 40), run(700, 60, [[1800, 'credits']])]);
  const values = async (...args) => sides(seriesOf(await compare(db, '1', '2', ...args), 'prog.n'));
  assert.deepEqual(await values('--from', 'menu', '--to', ' boss'), [100, 100]);
  assert.deepEqual(await values('--scene', 'boss'), [400, 600]);
  assert.deepEqual(await values('--from', '1.5s'), [400, 600]);
  assert.deepEqual(await values('--per', 'span:menu'), [50, 50]);
  const { scenes, warnings } = await compare(db, '1', '2', '--scenes');
  assert.deepEqual(
    scenes.map(({ name, series }) => [name, series[0].change_percent]),
    [
      ['menu', 0],
      ['Boss', 50],
    ],
  );
  assert.match(warnings.join(), /"credits" is only in new/);
  assert.match(await refusal(db, '1', '2', '--from', 'bos'), /^1 .*no marker "bos"[^]*did you mean Boss/);
  assert.match(await refusal(db, '1', '2', '--from', 'boss', '--to', 'menu'), /^1 .*no marker "menu" after/);
});

test('per span counts only the time inside the spans, and overlapping time once', async () => {
  const series = { 'prog.n': 100 };
  const infer = (from, to, thread) => [from, to, 'infer', { thread }];
  const db = await storeDescribed([
    { series, spans: [infer(100, 200, 1), infer(500, 600, 1)] },
    { series, spans: [infer(100, 400, 1), infer(300, 700, 2), [800, 900, 'other']] },
  ]);
  const comparison = await compare(db, '1', '2', '--per', 'span:infer');
  assert.deepEqual(sides(seriesOf(comparison, 'prog.n')), [100, 300]);
  assert.deepEqual(sides(seriesOf(comparison, 'wall.time')), [100e6, 300e6]);
  assert.equal((await compare(db, '1', '2', '--per', 'span')).span, 'infer');
  const late = await compare(db, '1', '2', '--per', 'span:infer', '--from', '150ms');
  assert.deepEqual(sides(seriesOf(late, 'prog.n')), [100, 400]);
  assert.match(await refusal(db, '2', '1', '--per', 'span'), /^2 .*several names/);
  assert.match(await refusal(db, '1', '2', '--per', 'span:other'), /^3 .*session 1 has no span/);
});

test('unlike sessions compare on what they share, and each difference is named', async () => {
  const multiplexed = (running) => ({
    'cpu.enabled': { internal: true, values: 100 },
    'cpu.running': { internal: true, values: running },
    'cpu.cycles': { values: running * 5, enabled: 'cpu.enabled', running: 'cpu.running' },
  });
  const base = {
    series: { ...multiplexed(100), 'gpu.freq': gauge(800e6, 'Hz'), 'gpu.old': 1, 'prog.absent': null },
    device: { model: 'Phone A', gpus: [{ name: 'Mali-G710' }] },
    conditions: { charging: 'no', start_temperature_c: '30.0' },
  };
  const changed = {
    series: { ...multiplexed(50), 'gpu.freq': gauge(600e6, 'Hz'), 'gpu.fresh': 1, 'prog.absent': 5 },
    device: { model: 'Phone B', gpus: [{ name: 'Mali-G720' }] },
    conditions: { charging: 'yes', start_temperature_c: '41.5' },
    markers: [[500, 'throttling began', 'system', 'throttling_began']],
    length: 3000,
    simulated: true,
  };
  const db = await storeDescribed([base, changed, base]);
  const comparison = await compare(db, '1', '2');
  assert.deepEqual(sides(seriesOf(comparison, 'cpu.cycles')), [5000, 5000]);
  assert.deepEqual(
    [comparison.only_base, comparison.only_new, comparison.not_measured, comparison.simulated],
    [['gpu.old'], ['gpu.fresh'], ['prog.absent'], true],
  );
  const causes = [/Phone A.*Phone B/, /G710.*G720/, /clock gpu.freq/, /temperature/, /charging/, /Coverage/];
  for (const cause of [...causes, /simulated/, /throttled/, /counter sets/])
    assert.match(comparison.warnings.join('\n'), cause);
  assert.match((await compare(db, '1', '2', '-e', 'cycles')).warnings.join(), /clock gpu.freq/);
  assert.deepEqual((await compare(db, '1', '3')).warnings, []);
});

test('the route gives what the command prints, and names stay text in Markdown', async (t) => {
  const name = '<b>a|b</b> @all';
  const db = await storeDescribed(runs(name, [10, 12], (value) => ({ series: { 'prog.x|y': value } })));
  const server = await serve({ db });
  t.after(server.stop);
  assert.deepEqual(
    await server.api('GET', `/compare?base=1&new=2&fail_if=${encodeURIComponent('prog.x|y>+50%')}`),
    await compare(db, '1', '2', '--fail-if', 'prog.x|y>+50%'),
  );
  const { stdout } = await hwscope(['compare', '--db', db, name, '2', '--format', 'markdown']);
  assert.doesNotMatch(stdout, /(?<!\\)<b|@all/);
  const rows = stdout.split('\n').filter((line) => line.startsWith('|'));
  assert.deepEqual(
    rows.map((row) => row.split(/(?<!\\)\|/).length - 2),
    [6, 6, 6],
  );
});

test('a side may list names and ranges, and a name that looks like one is still a name', async () => {
  const names = ['before-1', 'before-2', 'before-3', 'later-08', 'later-09', 'later-10', 'v1..2', 'a, b'];
  const db = await storeDescribed(names.map((name) => ({ name, series: { 'prog.n': 1 } })));
  const ids = async (side) => (await compare(db, side, '1')).base.sessions.map(({ id }) => id);
  for (const side of ['before-1..3', 'Before-1..before-3', '1..3', 'before-1, 2,before-3', '1..2,3'])
    assert.deepEqual(await ids(side), [1, 2, 3], side);
  assert.deepEqual(await ids('later-08..10'), [4, 5, 6]);
  assert.deepEqual([await ids('v1..2'), await ids('a, b')], [[7], [8]]);
  assert.match(await refusal(db, 'before-1..999999999999', '1'), /^1 .*no session is named "before-4"/);
});

test('a name that was used again for another command means its latest use, and passes no gate', async () => {
  const run = (name, command, value) => ({ name, target: { command }, series: { 'prog.n': value } });
  const db = await storeDescribed([run('a', 'xz', 900), run('a', 'gzip', 100), run('a', 'gzip', 100), run('b', 'gzip', 100)]);
  const { base, series, warnings } = await compare(db, 'a', 'b');
  assert.deepEqual([base.sessions.map(({ id }) => id), series[0].change_percent], [[2, 3], 0]);
  assert.match(warnings.join(), /different commands.*"xz".*"gzip"/);
  assert.equal((await hwscope(['compare', '--db', db, 'a', 'b', '--fail-if', 'n>+5%'])).code, 3);
  const byIds = await compare(db, '1,2', 'b');
  assert.equal(byIds.base.sessions.length, 2);
  assert.match(byIds.warnings.join(), /different commands/);
});

test('perf counts of unlike modes or scopes are not compared, and the rest are', async () => {
  const run = (switches, conditions) => ({
    conditions,
    series: {
      'cpu.context-switches': switches,
      'cpu.often': { formula: 'cpu.context-switches / seconds' },
      'cpu.page-faults:u': 7,
      'cpu.task-clock': { unit: 'ns', values: 5 },
    },
  });
  const db = await storeDescribed([
    run(1, { cpu_modes: 'user', cpu_scope: 'system' }),
    run(40, { cpu_modes: 'user and kernel', cpu_scope: 'system' }),
    run(1, { cpu_modes: 'user', cpu_scope: 'own processes' }),
  ]);
  for (const [other, words] of Object.entries({ 2: /user mode alone/, 3: /own processes/ })) {
    const { series, not_measured, warnings } = await compare(db, '1', other);
    const left = other === '2' ? ['cpu.page-faults:u', 'cpu.task-clock'] : [];
    assert.deepEqual(series.map(({ name }) => name), left);
    assert.deepEqual(not_measured.slice(0, 2), ['cpu.context-switches', 'cpu.often']);
    assert.match(warnings.join(), words);
    assert.equal((await hwscope(['compare', '--db', db, '1', other, '--fail-if', 'context-switches>+5%'])).code, 3);
  }
});

test("a short scene is not given its neighbour's change, and a long one keeps its own", async () => {
  // "same" lasts 65 ms inside the sample in which "changed" ends.
  const run = (name, level) => (jitter) => ({
    name,
    length: 3000,
    series: { 'prog.n': (t) => jitter + (t < 2000 ? level : t < 2100 ? 0.3 * level + 700 : 1000) },
    markers: [[0, 'changed'], [2030, 'same'], [2095, 'rest']],
  });
  const db = await storeDescribed([...[0, 1, 2].map(run('a', 1000)), ...[0, 1, 2].map(run('b', 2000))]);
  const { scenes } = await compare(db, 'a', 'b', '--scenes');
  assert.deepEqual(
    scenes.map(({ name, series }) => [name, series[0].verdict]),
    [['changed', 'higher'], ['same', 'cannot tell'], ['rest', 'no clear change']],
  );
  assert.match(scenes[1].series[0].reason, /shorter --interval/);
  for (const [base, changed] of [['a', 'b'], ['1', '4'], ['a', 'a']])
    for (const rule of ['n>+5%', 'n>12000'])
      assert.equal((await hwscope(['compare', '--db', db, base, changed, '--scene', 'same', '--fail-if', rule])).code, 3);
});

test("a scene is split by people's markers alone, whatever they say, and gives each of its stretches", async () => {
  const own = [[300, 'game exited', 'target', 'target_exited'], [350, 'game started', 'target', 'target_started']];
  const played = [[0, 'boss'], ...own, [400, 'throttling began'], [700, 'boss']];
  const run = (markers) => ({ series: { 'prog.n': 10 }, markers });
  const db = await storeDescribed([run(played), run(played.slice(0, 3)), run(played)]);
  const { scenes, warnings } = await compare(db, '1,2', '3', '--scenes');
  assert.deepEqual(scenes.map(({ name }) => name), ['boss', 'throttling began']);
  assert.ok(warnings.includes('The scene "throttling began" is missing from 1 of 2 base runs and 0 of 1 new runs.'));
  assert.doesNotMatch(warnings.join(), /was throttled/);
  assert.deepEqual((await compare(db, '1', '3', '--scene', 'boss')).base.sessions[0].stretches, [
    { from: 0, to: 400 },
    { from: 700, to: 1000 },
  ]);
});

test('thread ids are no difference, and a clock cap at the start is one', async () => {
  const run = (tid, conditions) => ({ conditions, series: { 'app.cpu_time': 5, [`app.cpu_time@tid${tid}`]: 5 } });
  const capped = { start_cpu_cap: 'cluster1 1800 of 3000 MHz', start_gpu_cap: '500 of 680 MHz' };
  const db = await storeDescribed([run(10, { start_cpu_cap: 'none', start_gpu_cap: 'none' }), run(11), run(12, capped)]);
  const same = await compare(db, '1', '2');
  assert.deepEqual([same.warnings, same.only_base, same.only_new], [[], [], []]);
  assert.match((await compare(db, '2,1', '3')).warnings.join(), /cap at the start differs: none in session 1.*1800 of 3000.*500 of/);
});

test('no control character reaches a terminal or Markdown', async () => {
  const markers = [[0, 'a\x1b[2J\x07\u009b2J\u202eb']];
  const db = await storeDescribed([1, 2].map(() => ({ markers, series: { 'prog.n': 1 } })));
  for (const format of ['table', 'markdown']) {
    const { stdout } = await hwscope(['compare', '--db', db, '1', '2', '--scenes', '--format', format]);
    assert.match(stdout, /Scene "?a/);
    assert.doesNotMatch(stdout.replaceAll('\n', ''), /\p{Cc}/u, format);
  }
});
