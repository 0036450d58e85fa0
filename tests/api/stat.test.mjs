import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, hwscope, hwscopeJson, newStore, program, scratch, seriesOf, start, until } from '../support/hwscope.mjs';

const names = (list) => list.map(({ name }) => name);
const stat = (...args) => hwscopeJson(['stat', ...args]);

/** A command that runs the next of `steps` each time it is launched. */
function inTurn(steps) {
  const cases = steps.map((step, at) => `${at + 1}) ${step} ;;`).join(' ');
  return ['--', 'sh', '-c', `echo >> "$0"; case $(wc -l < "$0") in ${cases} esac`, join(scratch(), 'turns')];
}
const count = (amount) => `${program('annotated')} ${amount}`;

test('the statistics are of the runs after the warm-up, with outliers flagged', async () => {
  const document = await stat('-r', '5', '--warmup', '2', ...inTurn([1, 2, 100, 104, 500, 98, 98].map(count)));
  assert.equal(document.runs, 5);
  const { values, mean, stddev, min, median, max, outliers } = seriesOf(document, 'prog.items');
  assert.deepEqual(
    { values, mean, min, median, max, outliers },
    { values: [100, 104, 500, 98, 98], mean: 180, min: 98, median: 100, max: 500, outliers: [2] },
  );
  assert.ok(Math.abs(stddev - Math.sqrt(25604.8)) < 1e-3);
});

test('a count is printed with all its digits', async () => {
  const { stdout } = await hwscope(['stat', '--json', ...inTurn([count('9007199254740993')])]);
  assert.match(stdout, /"values":\[9007199254740993\].*"max":9007199254740993/);
});

test('wall.time is the time between the timestamps of the run', async () => {
  const before = Date.now();
  const document = await stat('--instruments', 'Wall_Clock_Timestamps_MS', '--interval', '10ms', '--', 'sleep', '0.1');
  assert.deepEqual(names(document.series), ['wall.time']);
  const [ns] = document.series[0].values;
  const [run] = document.timestamps;
  assert.ok(ns >= 1e8 && ns >= Math.round((run.end - run.start) * 1e6));
  assert.ok(before <= run.start_unix_us / 1000 && run.end_unix_us / 1000 <= Date.now() + 1);
});

test('a run that fails or is killed is reported, left out, and stored under another name', async () => {
  const db = newStore();
  const steps = [count(1), `${count(50)}; exit 7`, 'kill -KILL $$', count(3)];
  const { code, stdout, stderr } = await hwscope(['stat', '--json', '--db', db, '-n', 'a', '-r', '4', ...inTurn(steps)]);
  assert.equal(code, 7);
  assert.match(stderr, /Run 2 failed with exit code 7[^]*Run 3 was killed by signal 9/);
  const document = JSON.parse(stdout);
  assert.equal(document.runs, 2);
  assert.deepEqual(seriesOf(document, 'prog.items').values, [1, 3]);
  assert.deepEqual(
    document.failed.map(({ run, exit_code }) => [run, exit_code]),
    [
      [2, 7],
      [3, 137],
    ],
  );
  const { sessions } = await hwscopeJson(['sessions', '--db', db]);
  assert.deepEqual(names(sessions), ['a', 'failed: a', 'failed: a', 'a']);
  assert.deepEqual(document.sessions, [1, 4]);
  assert.equal(seriesOf(await hwscopeJson(['show', '--db', db, '4']), 'prog.items').total, 3);
});

test('a command that does not exist ends it at once', async () => {
  const { code, stdout, stderr } = await hwscope(['stat', '--json', '-r', '3', '--', 'no-such-program']);
  assert.equal(code, 127);
  assert.match(JSON.parse(stdout).error.message, /cannot run no-such-program/);
  assert.doesNotMatch(stderr, /Run 2/);
});

test('an interrupt keeps the runs that were finished', async () => {
  const reached = join(scratch(), 'reached');
  const running = start(binary, ['stat', '--json', '-r', '9', ...inTurn([count(4), `: > ${reached}; exec sleep 60`])]);
  await until(() => existsSync(reached));
  running.child.kill('SIGINT');
  const { code, stdout, stderr } = await running.done;
  assert.equal(code, 1);
  assert.match(stderr, /interrupted after 1 of 9 runs/);
  assert.deepEqual(seriesOf(JSON.parse(stdout), 'prog.items').values, [4]);
});

test('every instrument is known with each suffix that fits, and with no other', async () => {
  const times = ['WALL_CLOCK', 'OPENCL', 'SCHEDULER'].flatMap((name) => [`${name}_TIMER`, `${name}_TIMESTAMPS`]);
  const amounts = ['PMU', 'PMU_CYCLE_COUNTER', 'PMU_INSTRUCTION_COUNTER', 'MALI', 'OPENCL_MEMORY_USAGE'];
  const all = [
    ...times.flatMap((name) => ['', '_US', '_MS', '_S'].map((suffix) => name + suffix)),
    ...amounts.flatMap((name) => ['', '_K', '_M'].map((suffix) => name + suffix)),
  ];
  assert.equal((await stat('--instruments', [...all, 'all', 'none'].join(', ').toLowerCase(), '--', 'true')).runs, 1);
  assert.deepEqual((await stat('--instruments', 'NONE', '--', 'true')).series, []);
  for (const wrong of ['PMU_MS', 'WALL_CLOCK_TIMER_K', 'ALL_K', ''])
    assert.equal((await hwscope(['stat', '--instruments', wrong, '--', 'true'])).code, 2, wrong);
});

test('a suffix rescales the table and not the JSON', async () => {
  const args = ['--instruments', 'MALI_M,WALL_CLOCK_TIMER_S', '--simulate-gpu', 'G710', '--', 'sleep', '0.1'];
  const { stderr } = await hwscope(['stat', ...args]);
  assert.match(stderr, /simulated[^]*gpu\.MaliGPUActiveCy +M cycles +\d+\.\d{3}\n/);
  assert.match(stderr, /wall\.time +s +\d+\.\d{3}\n/);
  const document = await stat(...args);
  assert.ok(document.simulated && seriesOf(document, 'gpu.MaliGPUActiveCy').values[0] > 1e6);
  assert.equal(seriesOf(document, 'wall.time').unit, 'ns');
});

test('an instrument that cannot be had is left out beside others, and refused alone', async () => {
  const noGpu = ['--sysroot', scratch()];
  const { messages } = await stat(...noGpu, '--instruments', 'MALI,WALL_CLOCK_TIMER', '--', 'true');
  assert.match(messages[0].message, /^MALI cannot measure/);
  assert.equal((await hwscope(['stat', ...noGpu, '--instruments', 'MALI', '--', 'true'])).code, 3);
});

test("a program's spans, frames and counters are all there, and usable in formulas", async () => {
  const counters = 'frame.count,each=prog.items/frame.count,prog.typo';
  const instruments = 'SCHEDULER_TIMESTAMPS';
  const document = await stat('-r', '2', '-e', counters, '--instruments', instruments, '--', program('annotated'));
  assert.deepEqual(seriesOf(document, 'prog.items').values, [600, 600]);
  assert.deepEqual(seriesOf(document, 'prog.queue_depth').values, [2.5, 2.5]);
  assert.deepEqual(seriesOf(document, 'frame.count').values, [5, 5]);
  assert.ok(seriesOf(document, 'user.each').mean > 0);
  assert.deepEqual(seriesOf(document, 'prog.typo').values, [null, null]);
  assert.match(document.messages[0].message, /never set prog\.typo/);

  const [layer, step] = document.spans;
  assert.deepEqual([layer.name, ...layer.counts, ...step.counts], ['layer "1" <b>\x1b[2J', 400, 400, 200, 200]);
  assert.ok(layer.min >= 400 * 1e5 && step.min > layer.min);
  const spans = document.timestamps.filter(({ index }) => index === 0);
  assert.equal(new Set(spans.map(({ thread }) => thread)).size, 4);
  for (const inner of spans.filter(({ name }) => name === layer.name)) {
    const encloses = ({ thread, depth, start, end }) =>
      thread === inner.thread && depth === inner.depth - 1 && start <= inner.start && end >= inner.end;
    assert.ok(spans.some(encloses));
  }
});

test('frames that were asked for and never came are null, with the reason', async () => {
  for (const counters of ['frame.fps', 'frame.pacing']) {
    const document = await stat('-e', counters, '--', 'true');
    assert.deepEqual(seriesOf(document, 'frame.fps').values, [null]);
    assert.match(document.messages[0].message, /no frames/);
  }
});

test("a command's per-frame figure is left out for its missing input, not for want of Android", async () => {
  const { messages } = await stat('-e', 'frame.costs', '--', 'true');
  assert.doesNotMatch(JSON.stringify(messages), /dumpsys/);
});

test("a span's name cannot drive the terminal", async () => {
  assert.match((await hwscope(['stat', '--', program('annotated')])).stderr, /layer "1" <b>\?\[2J .* 400 a run/);
});

test('an annotated program runs alone too', async () => {
  assert.equal((await start(program('annotated'), []).done).code, 0);
});

test('the command owns standard output, and the report goes to standard error or a file', async () => {
  const folder = scratch();
  const file = join(folder, 'report');
  const echo = (...args) => hwscope(['stat', '-e', 'wall.time', ...args, '--', 'echo', 'mine']);
  const plain = await echo();
  assert.equal(plain.stdout, 'mine\n');
  assert.match(plain.stderr, /wall\.time/);
  const filed = await echo('-o', file);
  assert.deepEqual([filed.stdout, filed.stderr], ['mine\n', '']);
  assert.match(readFileSync(file, 'utf8'), /^1 run of echo mine[^]*wall\.time/);
  assert.equal((await echo('--json', '-o', file)).stdout, 'mine\n');
  const json = await echo('--json');
  assert.deepEqual([JSON.parse(json.stdout).runs, json.stderr], [1, 'mine\n']);

  const refused = await echo('-o', join(folder, 'no/such/folder'));
  assert.deepEqual([refused.code, refused.stdout], [1, '']);
  assert.equal((await hwscope(['stat', '-o', file, '--', 'no-such-program'])).code, 127);
  assert.deepEqual([JSON.parse(readFileSync(file, 'utf8')).runs, readdirSync(folder)], [1, ['report']]);
});

test('loss is shown, and a run has no value for what its loss would make smaller', async () => {
  // hwscope is held up while the second run fills its buffer.
  const flood = `kill -STOP $PPID; ${program('many_events')} 1000000; kill -CONT $PPID`;
  const args = () => ['-r', '2', '-e', 'frame.count', ...inTurn([`${program('many_events')} 3`, flood])];
  const document = await stat(...args());
  const [step] = document.spans;
  assert.ok(document.lost.spans > 0 && document.lost.frames > 0);
  assert.equal(step.counts[1] + document.lost.spans, 1_000_000);
  assert.deepEqual([step.values[1], step.mean], [null, step.values[0]]);
  assert.deepEqual(seriesOf(document, 'frame.count').values, [3, null]);
  assert.match((await hwscope(['stat', ...args()])).stderr, /2 runs of .*\d+ frames and \d+ spans lost/);
});
