// CPU counters against this machine's kernel. Page faults stand in for hardware events, which it may lack.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary, hwscope, hwscopeJson, newStore, program, scratch, seriesOf, serve, start, until } from '../support/hwscope.mjs';

const PAGES = 20000;
const paranoid = Number(readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const isRoot = process.getuid() === 0;
const ownProcesses = { skip: !isRoot && paranoid > 2 && 'perf events are closed to this user' };
const wholeSystem = { skip: !isRoot && paranoid > 0 && 'this user may not count the whole system' };

const faults = (summary, part = '') => seriesOf(summary, `cpu.page-faults${part}`).total;
const sum = (values) => values.reduce((all, value) => all + value, 0);

function assertNear(actual, expected, share = 0.01) {
  assert.ok(Math.abs(actual - expected) <= expected * share, `${actual} is not within ${share} of ${expected}`);
}

/** Starts touch_pages. paused() waits for its next pause, and resume() ends that. */
function toucher(t, steps, file = program('touch_pages')) {
  const running = start(file, steps.map(String));
  t.after(() => running.child.kill());
  let pauses = 0;
  return {
    ...running,
    paused: () => (pauses++, until(() => running.output.stdout.split('\n').length > pauses)),
    resume: () => running.child.stdin.write('\n'),
  };
}

/** Records through the API. summary() asks while it runs, and stop() gives the last summary. */
async function recording(t, settings) {
  const server = await serve();
  t.after(server.stop);
  await server.api('POST', '/sessions', { counters: ['page-faults'], interval_ms: 20, ...settings });
  const summary = () => server.api('GET', '/sessions/latest/summary');
  const measured = (name) => until(async () => (await summary()).series.some((s) => s.name === name && s.total !== null));
  const stop = () => server.request('POST', '/sessions/latest/stop').then(summary);
  return { server, summary, measured, stop };
}

test("a command's total is perf's, and exactly the sum of its exported samples", ownProcesses, async () => {
  const command = [program('touch_pages'), String(PAGES), `child=${PAGES}`, `worker=${PAGES}`];
  const noInput = { stdio: ['ignore', 'pipe', 'pipe'] };
  const db = newStore();
  const summary = await hwscopeJson(['record', '--db', db, '-e', 'page-faults', '-I', '1ms', '--', ...command], noInput);
  const perf = await start('perf', ['stat', '-x', ',', '-e', 'page-faults', ...command], noInput).done;
  assertNear(faults(summary), Number(perf.stderr.match(/^(\d+),.*page-faults/m)[1]));
  assert.ok(faults(summary) > 3 * PAGES);

  const { stdout } = await hwscope(['export', 'latest', '--db', db, '--format', 'csv']);
  const [header, ...rows] = stdout.trim().split(/\r?\n/).map((line) => line.split(','));
  const column = header.indexOf('cpu.page-faults');
  assert.equal(sum(rows.map((row) => Number(row[column]))), faults(summary));
});

test('a process is counted with its old and new threads, each under its name', ownProcesses, async (t) => {
  const target = toucher(t, [`early=${PAGES}`, `late=${2 * PAGES}`, `child=${PAGES}`, 'pause']);
  await target.paused();
  const { summary, stop } = await recording(t, { target: { pid: target.child.pid }, per_thread: true });
  const threadCalled = (label) => until(async () => (await summary()).series.find((series) => series.label === label));
  const names = [];
  for (const label of ['early', 'late']) {
    names.push((await threadCalled(label)).name);
    for (let pause = 0; pause < 2; pause++) {
      target.resume();
      await target.paused();
    }
  }
  const result = await stop();
  assertNear(faults(result), 4 * PAGES, 0.02);
  assertNear(seriesOf(result, names[0]).total, PAGES);
  assertNear(seriesOf(result, names[1]).total, 2 * PAGES);
});

test("a command's first thread is counted from exec, however short it is", ownProcesses, async () => {
  const summary = await hwscopeJson(['record', '-e', 'page-faults', '--per-thread', '--', program('touch_pages'), '500']);
  // A leak checker adds a thread of its own at the exit.
  const [first] = summary.series.filter(({ name }) => name.includes('@tid')).sort((a, b) => b.total - a.total);
  assert.equal(first.label, 'touch_pages');
  assert.ok(first.total > 500 && first.total <= faults(summary));
});

test('an app is one series through a restart', ownProcesses, async (t) => {
  const name = `app${process.pid}`;
  const file = join(scratch(), name);
  copyFileSync(program('touch_pages'), file);
  const { server, summary, stop } = await recording(t, { target: { app: name } });
  const samples = async () => (await server.api('GET', '/sessions/latest')).samples;
  for (const run of [1, 2]) {
    // It takes faults in rounds until some have been seen, so the last round is surely counted.
    const target = toucher(t, Array(3000).fill(['pause', 100]).flat(), file);
    const before = faults(await summary()) ?? 0;
    await until(async () => (target.resume(), faults(await summary()) >= before + 1000), `run ${run}`);
    target.child.kill();
    await target.done;
    // With no process there are no rows.
    await until(async () => {
      const count = await samples();
      await new Promise((resolve) => setTimeout(resolve, 1200));
      return count === (await samples());
    });
  }
  assert.ok(faults(await stop()) >= 2000);
});

for (const [interval_ms, timing] of [[1, 'kernel'], [20, 'thread']]) {
  test(`the system's total is the sum of its CPUs, timed by the ${timing}`, wholeSystem, async (t) => {
    const { measured, stop } = await recording(t, { counters: ['page-faults', 'cpu-clock'], interval_ms, per_cpu: true });
    await measured('cpu.page-faults');
    await toucher(t, [PAGES]).done;
    const summary = await stop();
    assert.ok(faults(summary) >= PAGES);
    assert.equal(faults(summary), sum(cpus().map((_, cpu) => faults(summary, `@cpu${cpu}`))));
    // A CPU's clock runs for a second each second, idle or not: no time is dropped or counted twice.
    assertNear(seriesOf(summary, 'cpu.cpu-clock@cpu0').mean, 1e9, 0.2);
  });
}

test('counts that the kernel may have throttled are null, not low', wholeSystem, async (t) => {
  const { server, summary, measured, stop } = await recording(t, { counters: ['cpu-clock'], interval_ms: 1, per_cpu: true });
  await measured('cpu.cpu-clock');
  server.child.kill('SIGSTOP');
  await new Promise((resolve) => setTimeout(resolve, 1800));
  server.child.kill('SIGCONT');
  await until(async () => JSON.stringify(await summary()).includes('throttled their timer'));
  assertNear(seriesOf(await stop(), 'cpu.cpu-clock@cpu0').mean, 1e9, 0.2);
});

const hierarchy = ['/sys/fs/cgroup/perf_event', '/sys/fs/cgroup/unified', '/sys/fs/cgroup'].find((root) =>
  existsSync(join(root, 'cgroup.procs')),
);

test('a cgroup counts its own processes and no others', { skip: !isRoot && 'needs root' }, async (t) => {
  const name = `hwscope-test-${process.pid}`;
  try {
    mkdirSync(join(hierarchy, name));
  } catch {
    return t.skip('no cgroup can be made here');
  }
  const inside = toucher(t, ['pause', PAGES, 'pause']);
  try {
    await inside.paused();
    writeFileSync(join(hierarchy, name, 'cgroup.procs'), String(inside.child.pid));
    const { stop } = await recording(t, { target: { cgroup: name } });
    inside.resume();
    await Promise.all([inside.paused(), toucher(t, [PAGES]).done]);
    assertNear(faults(await stop()), PAGES);
  } finally {
    inside.child.kill();
    await inside.done;
    rmdirSync(join(hierarchy, name));
  }
});

test('an ordinary user is told what is counted, and how to count more', { skip: paranoid !== 2 && 'needs perf_event_paranoid=2' }, async () => {
  const folder = scratch();
  chmodSync(folder, 0o777);
  copyFileSync(binary, join(folder, 'program'));
  const options = { env: { XDG_DATA_HOME: folder }, cwd: folder, ...(isRoot && { uid: 65534, gid: 65534 }) };
  const record = (...args) => start(join(folder, 'program'), ['record', '--duration', '100ms', ...args], options).done;

  const refused = await record('-a', '-e', 'page-faults');
  assert.equal(refused.code, 3, refused.stderr);
  assert.match(refused.stderr, /not permitted.*sudo sysctl kernel.perf_event_paranoid=0/s);
  assert.match((await record('--pid', '1', '-e', 'page-faults')).stderr, /not permitted.*with sudo/s);

  const own = await record('-e', 'page-faults', '--json');
  assert.ok(faults(JSON.parse(own.stdout)) > 0);
  assert.match(own.stdout, /this user's processes only, in user mode/);
});
