// Formulas and ranges: each figure against the value that the samples were made to have.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { binary, hwscope, hwscopeJson, newStore, seriesOf, serve, start } from '../support/hwscope.mjs';

const rowsOf = (from, to, length, valueAt) =>
  Array.from({ length: (to - from) / length }, (_, row) => from + row * length).map((at) => [at, at + length, valueAt(at)]);

/** Counts that each have a stream of their own, given as rows of [start, end, value]. */
const withRows = (rowsByName) => ({
  length: Object.values(rowsByName)[0].at(-1)[1],
  series: Object.fromEntries(Object.keys(rowsByName).map((name, at) => [name, { period: 100 + at, values: 0 }])),
  streams: Object.values(rowsByName).map((rows) => ({ period: 100, width: 1, rows })),
});
const withFrames = (faults, frames) => withRows({ 'cpu.page-faults': faults, 'frame.count': frames });

const burst = (at) => (at < 100 || (at >= 500 && at < 600) ? 700 : at % 10 === 0 ? 50 : 0);
const [STEADY, FINE, COARSE, CUT, THREADS, LOSSY] = ['1', '2', '3', '4', '5', '6'];
const db = await storeDescribed([
  {
    series: {
      'cpu.page-faults': [10, 20, 30, 40, 0, 0, 10, 20, 30, 40],
      'cpu.misses': [1, 2, 3, 4, 0, 0, 1, 2, 3, 4],
      'gpu.util': gauge(50, '%', { estimated: true }),
      'gpu.MaliRatio': { formula: 'cpu.misses / cpu.page-faults', idle_is_zero: true },
      'cl.bytes_peak': { unit: 'bytes', values: [5, 0, 0, 7, 0, 0, 0, 0, 0, 0], no_rate: true },
    },
  },
  // No frames while it loads, at the start and again from 500 ms.
  withFrames(rowsOf(0, 1000, 1, burst), [...rowsOf(100, 500, 10, () => 1), ...rowsOf(600, 1000, 10, () => 1)]),
  // Frames of 10 ms, then of 400 ms, each with 50 faults near its start.
  withFrames(
    rowsOf(0, 1200, 100, (at) => (at < 400 ? 500 : at % 400 === 0 ? 50 : 0)),
    [...rowsOf(0, 400, 10, () => 1), ...rowsOf(400, 1200, 400, () => 1)],
  ),
  { series: { 'cpu.page-faults': [37750, ...Array(9).fill(100)], 'cpu.slow': { period: 250, values: [1000, 30, 0, 7] } } },
  // The app runs for one second of two.
  withRows({
    'app.cpu_time': rowsOf(0, 2000, 100, (at) => (at < 1000 ? 100 : null)),
    'app.cpu_time@tid7': rowsOf(800, 900, 100, () => 90),
    'app.cpu_time@tid8': rowsOf(0, 1000, 100, () => 60),
  }),
  { series: { 'cpu.page-faults': 1 }, lost: { spans: 200000 }, markers: [[300, 'boss \x1b[2J\u009b1m']] },
]);

const show = (id, ...args) => hwscopeJson(['show', id, '--db', db, ...args]);
const pick = (entry, ...keys) => keys.map((key) => entry[key]);
async function run(...args) {
  const { code, stdout, stderr } = await hwscope([...args, '--db', db]);
  assert.equal(code, 0, stderr);
  return stdout;
}
const refusal = async (...args) => {
  const { code, stderr } = await hwscope(args);
  assert.notEqual(code, 0);
  return stderr;
};

test('a formula that grows with the window is a count, with a total and a rate', async () => {
  const summary = await show(STEADY, '-e', 'a=page-faults*2,work=util*seconds,rate=page-faults/seconds,odd=1/seconds');
  const figures = (name) => pick(seriesOf(summary, name), 'kind', 'total', 'mean', 'min', 'max', 'estimated');
  assert.deepEqual(figures('user.a'), ['count', 400, 400, 0, 800, false]);
  assert.deepEqual(figures('user.work'), ['count', 50, 50, 50, 50, true]);
  assert.deepEqual(figures('user.rate'), ['derived', null, 200, 0, 400, false]);
  assert.deepEqual(figures('user.odd'), ['derived', null, 1, null, null, false]);
});

test('an amount has a total and no rate', async () => {
  const peak = seriesOf(await show(STEADY), 'cl.bytes_peak');
  assert.deepEqual(pick(peak, 'total', 'per_second', 'mean', 'max'), [12, false, null, null]);
});

test('a count is not added to a rate or a level, when recording or later', async () => {
  for (const formula of ['x=page-faults + page-faults/seconds', 'x=max(page-faults, r),r=page-faults/seconds']) {
    assert.match(await refusal('show', STEADY, '--db', db, '-e', formula), /user\.x adds a count to a rate/);
    assert.match(await refusal('stat', '-e', formula, '--', 'true'), /user\.x adds a count to a rate/);
  }
  const guarded = await show(STEADY, '-e', 'r=misses/max(page-faults,1),d=max(page-faults - misses,0)');
  assert.deepEqual([seriesOf(guarded, 'user.r').mean, seriesOf(guarded, 'user.d').total], [0.1, 180]);
});

test('0/0 is null, except in Arm’s own formulas', async () => {
  const list = ['-e', 'mine=misses/page-faults,MaliRatio'];
  const idle = await show(STEADY, ...list, '--from', '400ms', '--to', '600ms');
  assert.deepEqual(pick(seriesOf(idle, 'user.mine'), 'mean', 'reason'), [null, 'its formula divides by zero in this window']);
  assert.equal(seriesOf(idle, 'gpu.MaliRatio').mean, 0);
  assert.equal(seriesOf(await show(STEADY, ...list), 'user.mine').min, 0.1);
});

test('a ratio whose samples mostly divide by zero has a mean, and no peaks below it', async () => {
  const store = await storeDescribed([{ length: 300, series: { 'prog.work': 100, 'prog.requests': [0, 0, 10] } }]);
  const { series } = await hwscopeJson(['show', '1', '--db', store, '-e', 'cost=work/requests']);
  assert.deepEqual(pick(series[0], 'mean', 'max', 'p95'), [30, null, null]);
  assert.match(series[0].reason, /divide by zero/);
});

test('formulas use each other in any order, wherever they are given, but not in a circle', async (t) => {
  const list = 'c=b+a,b=a*2,a=page-faults*2';
  assert.equal(seriesOf(await show(STEADY, '-e', list), 'user.c').total, 1200);
  assert.match(await run('export', STEADY, '-e', list), /^t_ms,duration_ms,user.c,user.b,user.a\n100,100,60,40,20\n/);
  const recorded = await hwscopeJson(['record', '--db', newStore(), '-e', `${list},page-faults`, '--', 'true']);
  assert.equal(seriesOf(recorded, 'user.c').total, 6 * seriesOf(recorded, 'cpu.page-faults').total);

  const server = await serve({ db });
  t.after(server.stop);
  const { series } = await server.api('GET', `/sessions/1/samples?series=${encodeURIComponent(list)}`);
  assert.deepEqual(pick(series[0], 'name', 'per_second'), ['user.c', true]);
  assert.deepEqual(series[0].value.slice(0, 2), [600, 1200]);

  for (const command of [['show', STEADY, '--db', db], ['record', '--db', newStore(), '--duration', '1ms']])
    assert.match(await refusal(...command, '-e', 'a=b*2,b=a'), /leads back to itself/);
  assert.equal(seriesOf(await show(STEADY, '-e', 'misses=misses*2'), 'user.misses').total, 40);
});

test('a cost per frame is worked out on whole frames, whatever the interval', async () => {
  for (const [id, ...range] of [[FINE], [COARSE], [FINE, '--from', '123ms', '--to', '453ms']]) {
    const each = seriesOf(await show(id, '-e', 'f=page-faults/frame.count', ...range), 'user.f');
    assert.deepEqual(pick(each, 'mean', 'min', 'p50', 'p95', 'max'), [50, 50, 50, 50, 50], `${id} ${range}`);
  }
  const { series } = await hwscopeJson(['export', FINE, '--db', db, '-e', 'f=page-faults/frame.count']);
  assert.deepEqual(series[0].value, Array(80).fill(50));
});

test('a burst that begins with its frame is charged to that frame, and part of a frame has the frame’s cost', async () => {
  const starts = [0.4, 10.7, 20.2, 30.9, 41.5, 300.3, 310.6];
  const frames = starts.slice(1).map((end, at) => [starts[at], end, 1]);
  const faults = rowsOf(0, 320, 1, (at) => (starts.some((start) => Math.floor(start) === at && at > 0) ? 50 : at === 1 ? 50 : 0));
  const store = await storeDescribed([withFrames(faults, frames)]);
  for (const range of [[], ['--from', '100ms', '--to', '200ms'], ['--from', '15ms', '--to', '25ms']]) {
    const summary = await hwscopeJson(['show', '1', '--db', store, '-e', 'f=page-faults/frame.count', ...range]);
    for (const figure of pick(summary.series[0], 'mean', 'min', 'max')) assert.ok(Math.abs(figure - 50) < 1e-4, `${range}: ${figure}`);
  }
});

test('a long sample that the shared time ends in is shared by time', async () => {
  const store = await storeDescribed([withRows({ 'prog.work': rowsOf(0, 400, 100, (at) => (at < 300 ? 0 : 100)), 'prog.n': [[0, 399, 1]] })]);
  const { series } = await hwscopeJson(['show', '1', '--db', store, '-e', 'each=work/n']);
  assert.equal(series[0].mean, 99);
});

test('an export of a range sums to its total, and the summary says how far cut samples could move that', async () => {
  const list = ['-e', 'page-faults,slow,twice=2*page-faults,both=page-faults+slow'];
  for (const [from, to] of [[25, 75], [50, 330], [260, 1000]]) {
    const range = ['--from', `${from}ms`, '--to', `${to}ms`];
    const summary = await show(CUT, ...list, ...range);
    const lines = (await run('export', CUT, ...list, ...range)).trim().split('\n').slice(1);
    summary.series.forEach(({ name, total }, column) => {
      const sum = lines.reduce((sum, line) => sum + Number(line.split(',')[2 + column]), 0);
      assert.ok(Math.abs(sum - total) < 1e-3, `${name} from ${from}: ${sum} against ${total}`);
    });
  }
  const bounds = async (...range) => pick(seriesOf(await show(CUT, ...range), 'cpu.page-faults'), 'total_low', 'total', 'total_high');
  assert.deepEqual(await bounds('--from', '25ms', '--to', '75ms'), [0, 18875, 37750]);
  assert.deepEqual(await bounds('--from', '150ms', '--to', '400ms'), [200, 250, 300]);
  assert.deepEqual(await bounds(), [38650, 38650, 38650]);
  assert.match(await run('show', CUT, '--from', '150ms', '--to', '400ms'), /page-faults .* the total is 200 to 300/);
  assert.doesNotMatch(await run('show', CUT), /cut samples|Only from/);
});

test('threads are ranked over the whole range, and what they leave has a row', async () => {
  const { series } = await show(THREADS);
  assert.deepEqual(series.slice(1).map((entry) => pick(entry, 'part', 'total', 'mean')), [['tid7', 90, 90], ['tid8', 600, 600], ['other', 310, 310]]);
  assert.deepEqual((await run('show', THREADS)).match(/@\w+/g), ['@tid8', '@tid7', '@other']);
});

test('a range is given by markers or times, in one grammar', async () => {
  for (const from of ['300', '0.3 s', '300MS', '0.005min', 'BOSS \x1b[2J\u009b1m'])
    assert.deepEqual(pick(await show(LOSSY, '--from', from), 'from', 'selection'), [300, true]);
  assert.match(await refusal('show', LOSSY, '--db', db, '--from', '3kB'), /no marker "3kB"[^]*a time such as/);
});

test('a report takes added formulas or chosen series, and knows when it is of a selection', async () => {
  const report = async (...args) =>
    JSON.parse((await run('export', STEADY, '-f', 'html', ...args)).match(/id="data">(.*?)<\/script>/)[1]);
  const names = ({ samples }) => samples.series.map(({ name }) => name);
  const whole = await report();
  const added = await report('-e', '*,b=a/2,a=2*misses');
  assert.deepEqual(names(added), [...names(whole), 'user.b', 'user.a']);
  const chosen = await report('-e', 'util', '--to', '500ms');
  assert.deepEqual([names(chosen), chosen.summary.selection, whole.summary.selection], [['gpu.util'], true, false]);
});

test('every listing and export shows what was lost', async () => {
  for (const args of [['sessions'], ['show', LOSSY], ['export', LOSSY], ['export', LOSSY, '-f', 'perfetto']])
    assert.match(await run(...args), /200000 spans lost/, String(args));
  for (const format of ['json', 'sqlite', 'html']) {
    const { stdout, stderr } = await hwscope(['export', LOSSY, '--db', db, '-f', format]);
    assert.match(stdout, /"spans":200000/);
    assert.match(stderr, /200000 spans lost/);
  }
});

test('a terminal gets no control characters from an export, and a file gets the text whole', async () => {
  const onTerminal = 'import pty, sys; pty.spawn(sys.argv[1:])';
  const { stdout } = await start('python3', ['-c', onTerminal, binary, 'export', LOSSY, '--db', db], { stdio: ['ignore', 'pipe', 'pipe'] }).done;
  assert.match(stdout, /boss \?\[2J¿1m/);
  assert.ok((await run('export', LOSSY)).includes('boss \x1b[2J\u009b1m'));
});

test('a part that is not there is an error, whatever its kind', async () => {
  for (const name of ['gpu.util@gpu1', 'sys.cpu_util@cpu9999', 'sys.mem_used@nod', 'page-faults@tid4194305', 'x=2*gpu.util@gpu1'])
    assert.match(await refusal('stat', '--simulate-gpu', 'G720', '-e', name, '--', 'true'), /there is no series \S+@/);
});
