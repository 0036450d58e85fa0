// hwscope compare --fail-if.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore, program, serve } from '../support/hwscope.mjs';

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
  await assertGate(3, /noise could explain it; about \d+ runs a side/, db, 'base', 'noisy', 'n>+5%');
  await assertGate(1, /past/, db, 'base', 'noisy', 'n<+20%');
  await assertGate(1, /past/, db, 'zero', 'base', 'n>+5%');
  await assertGate(1, /threshold alone/, db, '1', '4', 'n>+5%');
  await assertGate(0, /threshold alone/, db, '1', '2', 'n>+5%');
});

test('the table shows the verdict that the gate rests on, corrected for the gated series alone', async () => {
  const others = Object.fromEntries(Array.from({ length: 199 }, (_, n) => [`prog.other${n}`, 5]));
  const run = (name) => (value) => ({ name, length: 100, series: { 'prog.n': value, ...others } });
  const db = await storeDescribed([...[980, 1000, 1020].map(run('a')), ...[1080, 1100, 1120].map(run('b'))]);
  const { code, text } = await gate(db, 'a', 'b', 'prog.n>+5%', '--json');
  const { series, gate: judged } = JSON.parse(text);
  const figures = ({ verdict, change_percent, low, high }) => [verdict, change_percent, low, high];
  assert.deepEqual([code, judged.result, judged.rules[0].verdict], [1, 'fail', 'higher']);
  assert.deepEqual(figures(series.find(({ name }) => name === 'prog.n')), figures(judged.rules[0]));
});

test('one outlier neither hides a change nor makes one, on either side', async () => {
  const db = await storeDescribed([
    ...runs('base', [1000, 1010, 990, 1005, 995]),
    ...runs('doubled', [2000, 2010, 12000, 1990, 2000]),
    ...runs('hiccup', [1000, 1010, 12000, 990, 1000]),
    ...runs('up', [1200, 1210, 1190, 1205, 1195]),
    ...runs('up but one', [1200, 1210, 100, 1190, 1200]),
  ]);
  await assertGate(1, /\+100\.0%.*higher \(without 1 outlier\)/, db, 'base', 'doubled', 'n>+10%');
  await assertGate(0, /no clear change \(without 1 outlier\)/, db, 'base', 'hiccup', 'n>+10%');
  await assertGate(1, /\+20% is past/, db, 'hiccup', 'up', 'n>+10%');
  await assertGate(1, /\+20% is past/, db, 'base', 'up but one', 'n>+10%');
  await assertGate(1, /over the budget/, db, 'base', 'up but one', 'n>11000');
  await assertGate(1, /mean of all runs.*over the budget/, db, 'base', 'hiccup', 'n>11000');
  assert.deepEqual((await hwscopeJson(['compare', '--db', db, 'base', 'doubled'])).series[0].outliers, [8]);
});

test('several slow runs among many are not passed over as outliers', async () => {
  const usual = (count) => Array.from({ length: count }, (_, n) => 1000 + n);
  const db = await storeDescribed([...runs('a', usual(8)), ...runs('b', [...usual(6), 9000, 9500])]);
  await assertGate(3, /several new runs are far past it; about \d+ runs/, db, 'a', 'b', 'n>+10%');
});

test('runs too noisy to decide never pass, and as many as it asks for do decide', async () => {
  const around = (name, level, count) =>
    runs(name, Array.from({ length: count }, (_, n) => level + [-150, 150, 0][n % 3]), { length: 100 });
  const db = await storeDescribed([...around('a', 1000, 3), ...around('b', 1200, 3), ...around('c', 1000, 3)]);
  for (const [side, level, decided] of [['b', 1200, 1], ['c', 1000, 0]]) {
    const { code, text } = await gate(db, 'a', side, 'n>+10%', '--json');
    const [{ result, runs_needed: needed }] = JSON.parse(text).gate.rules;
    assert.deepEqual([code, result], [3, 'could not measure']);
    const more = await storeDescribed([...around('a', 1000, needed), ...around('b', level, needed)]);
    assert.equal((await gate(more, 'a', 'b', 'n>+10%')).code, decided);
  }
});

test('an upper budget on memory tests the peak of any new run, within what is compared', async () => {
  const run = (peak) => ({
    name: 'new',
    markers: [[0, 'load'], [500, 'play']],
    series: { 'app.rss': gauge((t) => (t === 200 ? peak : 100e6), 'bytes', { peak_matters: true }) },
  });
  const db = await storeDescribed([run(150e6), run(323e6), run(150e6)]);
  await assertGate(1, /peak of 323 MB is over/, db, '1', 'new', 'app.rss>200MB');
  await assertGate(1, /over/, db, '1', 'new', 'half=app.rss/2>100M');
  await assertGate(0, /within/, db, '1', 'new', 'app.rss>200MB', '--scene', 'play');
  await assertGate(0, /within/, db, '1', 'new', 'app.rss>330MB');
});

test('an estimate gives no verdict, and neither passes nor fails', async () => {
  const run = (name) => (level) => ({ name, series: { 'gpu.util': gauge(level, '%', { estimated: true }) } });
  const db = await storeDescribed([...[50, 51].map(run('a')), ...[95, 96].map(run('b'))]);
  for (const rule of ['gpu.util>90%', 'gpu.util>99%', 'gpu.util>+5%', 'twice=gpu.util*2>+500%'])
    await assertGate(3, /cannot tell[^]*only an estimate/, db, 'a', 'b', rule);
});

test('loss is shown, and nothing that it touches passes', async () => {
  const run = (lost, hole) => ({
    lost,
    length: 5000,
    series: { 'prog.n': (t) => (t === hole ? null : 100), 'frame.count': 6, 'cpu.cycles': 100 },
    spans: [[0, 4000, 'step']],
    markers: [[0, 'go']],
  });
  const db = await storeDescribed([run(), run({ samples: 1 }, 2000), run({ frames: 2 }), run({ spans: 3 }), run({ markers: 4 })]);
  const cases = [
    ['2', /1 sample lost/, 'prog.n', '--per', 'total'],
    ['3', /2 frames lost/, 'frame.count'],
    ['3', /2 frames lost/, 'cpu.cycles', '--per', 'frame'],
    ['4', /3 spans lost/, 'wall.time', '--per', 'span:step'],
    ['5', /4 markers lost/, 'cpu.cycles', '--scene', 'go'],
  ];
  for (const [id, words, series, ...more] of cases) {
    for (const limit of ['>+5%', '>1e15']) await assertGate(3, words, db, '1', id, series + limit, ...more);
    await assertGate(3, /cannot tell/, db, id, '1', `${series}>+5%`, ...more);
    await assertGate(0, words, db, '1', id, 'cpu.cycles>+5%');
  }
});

test('a missed interval leaves no hole, but a sample that was dropped does', async () => {
  const run = (more) => ({ lost: 1, series: { 'prog.n': (t) => (t < 700 ? 100 : null) }, ...more });
  const rows = [0, 100, 300, 400].map((t) => [t, t + 100, 100]);
  const db = await storeDescribed([run(), run({ streams: [{ period: 100, width: 1, rows }] })]);
  await assertGate(0, /1 sample lost/, db, '1', '1', 'n>+5%');
  await assertGate(3, /lost some/, db, '1', '2', 'n>+5%');
  await assertGate(0, /1 sample lost/, db, '1', '2', 'n>+5%', '--to', '200ms');
});

test('a total with a hole in it is no total, though nothing was lost', async () => {
  const db = await storeDescribed([...runs('whole', [100]), ...runs('holed', [(t) => (t === 500 ? null : 110)])]);
  await assertGate(3, /did not measure all of it/, db, '1', '2', 'n>+5%', '--per', 'total');
  await assertGate(1, /\+10% is past/, db, '1', '2', 'n>+5%');
});

test('a + that a URL turned into a space makes no budget, and every fail_if counts', async (t) => {
  const server = await serve({ db: await storeDescribed(runs('a', [100, 130])) });
  t.after(server.stop);
  const ask = (rules) => server.request('GET', `/compare?base=1&new=2&fail_if=${rules}`);
  const { status, body } = await ask('prog.n>+5000');
  assert.deepEqual([status, /%2B/.test(body.error.hint)], [400, true]);
  const results = async (rules) => (await ask(rules)).body.gate.rules.map(({ result }) => result);
  assert.deepEqual(await results('prog.n>+5%25&fail_if=prog.n>%2B500&fail_if=prog.n+>+500'), ['fail', 'pass', 'fail']);
  assert.deepEqual(await results('prog.n>%20500'), ['fail']);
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

test('a pause among the frames trips the gate, also one that is still open at the end', async () => {
  const db = newStore();
  const played = [
    ['20x10', '1x1500', '2x10'],
    ['20x10', '1500'],
  ];
  for (const [place, frames] of played.entries()) {
    await hwscopeJson(['record', '--db', db, '-e', 'frame.pacing', '--', program('paced_frames'), ...frames]);
    for (const rule of ['frame.jank>0', 'frame.time>50ms', 'frame.fps<20'])
      await assertGate(1, /the budget/, db, '1', `${place + 1}`, rule);
  }
});

test("a rule may test a run's tail: of frames, of a level, of a span's length", async () => {
  const run = (name, slow) => (jitter) => {
    const lengths = Array.from({ length: 100 }, (_, n) => (n % 40 === 20 ? slow : 10) + jitter);
    let end = 0;
    const frames = lengths.map((ms) => [end, (end += ms)]);
    const rss = Array.from({ length: 10 }, (_, n) => [100 * n, 100 * n + 100, n === 3 ? slow * 1e6 : 5e6]);
    const described = {
      streams: [
        { period: 10, width: 2, rows: frames.map((times) => [...times, 1, 1]) },
        { period: 100, width: 1, rows: rss },
      ],
      series: {
        'frame.count': { period: 10 },
        'frame.timed': { period: 10 },
        'frame.time': { unit: 'ms', formula: '1000 * seconds / frame.timed' },
        'app.rss': gauge(0, 'bytes'),
      },
    };
    return { name, length: Math.ceil(end), frames, spans: frames.map((times) => [...times, 'Infer']), ...described };
  };
  const jitters = [0, 0.1, 0.2];
  const db = await storeDescribed([...jitters.map(run('a', 12)), ...jitters.map(run('b', 30))]);
  await assertGate(0, /Gate: pass/, db, 'a', 'b', ['frame.time>20ms', 'p98(frame.time)>20ms', 'min(frame.time)<10ms']);
  await assertGate(1, /30.1 ms is over the budget of 20 ms/, db, 'a', 'b', 'p99(frame.time)>20ms');
  await assertGate(1, /max\(app.rss\) +12 MB +30 MB +\+150/, db, 'a', 'b', ' MAX ( rss ) > +10%');
  for (const rule of ['p99(span:infer)>20ms', 'max(infer)>+50%']) await assertGate(1, /span:infer/, db, 'a', 'b', rule);
  await assertGate(0, /10.5 ms is within/, db, 'a', 'b', 'mean(span:infer)>11ms');
  await assertGate(0, /within/, db, 'a', 'b', 'max(infer)>20ms', '--to', '150ms');
  await assertGate(3, /did you mean frame\.time/, db, 'a', 'b', 'p99(frame.tme)>20ms');
  const { series } = await hwscopeJson(['compare', '--db', db, 'a', 'b', '-e', 'p50(frame.time)']);
  assert.deepEqual(series.map(({ name, statistic, base }) => [name, statistic, base]), [['p50(frame.time)', 'p50', 10.1]]);
});

test('frames that were only counted have no tail to pass on', async () => {
  const series = { 'frame.count': 6, 'frame.timed': 6, 'frame.time': { unit: 'ms', formula: '1000 * seconds / frame.timed' } };
  await assertGate(3, /not measured/, await storeDescribed([{ series }]), '1', '1', 'p99(frame.time)>20ms');
});

test("a tail of wall.time is over the runs, and a rate's is not given as an amount", async () => {
  const run = (name) => (ms) => ({
    name,
    target: { command: name },
    series: { 'wall.time': { unit: 'ns', values: ms * 1e5 }, 'app.cpu_time': { unit: 'ns', values: 5e7 } },
  });
  const db = await storeDescribed([...[200, 201, 202].map(run('a')), ...[200, 1200, 201].map(run('b'))]);
  await assertGate(1, /1.2 s is over the budget of 1 s$/m, db, 'a', 'b', 'max(wall.time)>1s');
  await assertGate(1, /statistic of the runs/, db, 'a', 'b', 'p95(wall.time)>+10%');
  await assertGate(0, /within/, db, 'a', 'b', ['p50(wall.time)>+10%', 'max(app.cpu_time)>600ms/s']);
  await assertGate(2, /samples are rates/, db, 'a', 'b', 'max(app.cpu_time)>1s');
});

test('late ticks do not spoil a series that began late, and no interval reaches below nothing', async () => {
  const run = (name) => (n) => ({ name, interval: 10, lost: 28, series: { 'prog.n': (t) => (t < 50 ? null : n) } });
  const db = await storeDescribed([...[1, 2].map(run('a')), ...[1, 9].map(run('b'))]);
  await assertGate(0, /-100.0% to .*no clear change/, db, 'a', 'b', 'prog.n>1M', '--per', 'total');
});
