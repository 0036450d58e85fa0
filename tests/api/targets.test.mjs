// A target is a set of processes, and every series covers that set.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { binary, hwscope, hwscopeJson, newStore, program, scratch, seriesOf, serve, start, until } from '../support/hwscope.mjs';

const MB = 1 << 20;
const FAMILY = program('family');
const paranoid = Number(readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const counts = { skip: process.getuid() !== 0 && paranoid > 2 && 'perf events are closed to this user' };
const TIMES = 'app.process,task-clock';

let names = 0;
const newName = () => `family-${process.pid}-${names++}`;
const totalMs = (summary, name) => seriesOf(summary, name).total / 1e6;
const stateOf = (pid) => {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1][0];
  } catch {
    return 'Z';
  }
};

/** The programs burn exact amounts. Starting them adds a little, and a hypervisor's share can. */
function assertBurnt(summary, name, ms) {
  const total = totalMs(summary, name);
  assert.ok(total > ms * 0.93 && total < ms * 1.4 + 30, `${name} is ${total} ms, not ${ms}`);
}

/** paused() waits for the next pause and gives the id of the process that is in it. */
function steer(t, running) {
  t.after(() => running.child.stdin.end());
  let pauses = 0;
  const lines = () => running.output.stdout.split('\n');
  const paused = async () => (pauses++, await until(() => lines().length > pauses), Number(lines()[pauses - 1]));
  const resume = () => running.child.stdin.write('\n');
  return { ...running, pid: running.child.pid, paused, resume, step: () => (resume(), paused()) };
}

const family = (t, steps, options) => steer(t, start(FAMILY, steps.split(' '), options));

/** Starts `record`, and waits until it measures. `prefix` is a shell command to run first. */
async function record(t, args, prefix = ':') {
  const db = newStore();
  const running = start('sh', ['-c', `${prefix}; exec "$@"`, 'sh', binary, 'record', '--json', '--db', db, ...args.map(String)]);
  t.after(() => running.child.kill());
  const show = async () => JSON.parse((await hwscope(['show', 'latest', '--json', '--db', db])).stdout);
  await until(async () => running.child.exitCode !== null || (await show()).session);
  const ended = async () => {
    const { code, stdout, stderr } = await running.done;
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  const measured = (name) => until(async () => (await show()).series?.some((one) => one.name === name && one.max !== null));
  return { ...running, show, ended, measured, stop: () => (running.child.kill(), ended()) };
}

const launch = (counters, steps, ...options) => hwscopeJson(['record', '-e', counters, ...options, '--', FAMILY, ...steps.split(' ')]);

describe('targets', { concurrency: 3 }, () => {
  for (const by of ['--pid', '--app'])
    test(`${by} covers a busy worker of an idle parent, once`, counts, async (t) => {
      const argv0 = newName();
      const server = family(t, 'child pause burn=200 pause', { argv0 });
      await server.paused();
      const recording = await record(t, ['-e', TIMES, by, by === '--pid' ? server.pid : argv0]);
      await server.step();
      const summary = await recording.stop();
      for (const name of ['app.cpu_time', 'cpu.task-clock']) assertBurnt(summary, name, 200);
    });

  test('--no-inherit leaves out children old and new, but no thread', counts, async (t) => {
    const target = family(t, 'workers=2 pause late:100 child burn=200 pause');
    await target.paused();
    const recording = await record(t, ['-e', TIMES, '--pid', target.pid, '--no-inherit']);
    await target.step();
    const summary = await recording.stop();
    for (const name of ['app.cpu_time', 'cpu.task-clock']) assertBurnt(summary, name, 100);
    assert.equal(summary.session.settings.no_inherit, true);
  });

  test('a list of pids is summed to the last moment of each, and ends with the last', counts, async (t) => {
    const targets = [family(t, 'pause burn=70'), family(t, 'pause child burn=130')];
    const pids = await Promise.all(targets.map((one) => one.paused()));
    const recording = await record(t, ['-e', TIMES, '-I', '10s', '-p', `${pids[0]}, ${pids[1]}`, '-p', pids[0]]);
    for (const target of targets) await (target.resume(), target.done);
    const summary = await recording.ended();
    for (const name of ['app.cpu_time', 'cpu.task-clock']) assertBurnt(summary, name, 200);
    assert.deepEqual(summary.session.settings.target.pid, pids);
  });

  test('bad lists and a needless --no-inherit are refused', async () => {
    for (const [args, code, message] of [
      [['-p', '1,x'], 2, /a pid cannot be "x"/],
      [['-p', ','], 2, /a pid cannot be/],
      [['-p', `${process.pid},4194303`], 3, /there is no process 4194303/],
      [['-a', '--no-inherit'], 2, /the target is not a process/],
    ]) {
      const result = await hwscope(['record', '-e', 'sys.load', '-d', '1ms', ...args]);
      assert.equal(result.code, code, result.stderr);
      assert.match(result.stderr, message);
    }
  });

  test('children that nobody waits for are counted', counts, async () => {
    assertBurnt(await launch('app.cpu_time', 'disown jobs=40'), 'app.cpu_time', 210);
  });

  test("a command's orphan is one of its processes", async (t) => {
    const db = newStore();
    const running = steer(t, start(binary, ['record', '--db', db, '-e', 'app.rss', '--', FAMILY, 'orphan', 'hold=80', 'pause']));
    await running.paused();
    const peak = async () => (await hwscopeJson(['show', 'latest', '--db', db])).series[0]?.max;
    await until(async () => (await peak()) > 80 * MB);
  });

  test('a script is found by its name, and a process whose first thread has exited', async (t) => {
    const [script, argv0] = [`${newName()}.js`, newName()];
    const file = join(scratch(), script);
    writeFileSync(file, 'console.log(process.pid); process.stdin.resume();');
    const targets = [steer(t, start(process.execPath, ['--no-warnings', file])), family(t, 'leave hold=40 pause', { argv0 })];
    await Promise.all(targets.map((one) => one.paused()));
    await until(() => stateOf(targets[1].pid) === 'Z');
    for (const name of [script, argv0]) {
      const summary = await hwscopeJson(['record', '-e', 'app.rss', '-d', '10ms', '--app', name]);
      assert.ok(seriesOf(summary, 'app.rss').mean > 20 * MB, name);
    }
  });

  test('/apps lists every process of a name, the oldest first', async (t) => {
    const argv0 = newName();
    const [target, server] = [family(t, 'workers=2 pause', { argv0 }), await serve()];
    t.after(server.stop);
    await target.paused();
    const pids = (await server.api('GET', '/apps')).apps.filter(({ name }) => name === argv0).map(({ pid }) => pid);
    assert.deepEqual([new Set(pids).size, pids[0]], [3, target.pid]);
  });

  test('an app that never appears could not be measured', async () => {
    const { code, stderr } = await hwscope(['record', '-e', 'app.process', '-d', '50ms', '--app', newName()]);
    assert.equal(code, 3);
    assert.match(stderr, /no process called family.* appeared/);
  });

  test('pages that workers share count once', async (t) => {
    const target = family(t, 'hold=100 pause workers=8 pause');
    await target.paused();
    const rss = async () => seriesOf(await hwscopeJson(['record', '-e', 'app.rss', '-d', '10ms', '-p', `${target.pid}`]), 'app.rss').max;
    const alone = await rss();
    await target.step();
    const shared = await rss();
    assert.ok(alone > 100 * MB && shared > 100 * MB && shared < alone + 30 * MB, `${alone} then ${shared}`);
  });

  test('a peak between two samples counts for the maximum and not for the mean', async (t) => {
    const target = family(t, 'pause spike=150 pause');
    await target.paused();
    const recording = await record(t, ['-e', 'app.rss', '-I', '60s', '--pid', target.pid]);
    await target.step();
    const { max, mean } = seriesOf(await recording.stop(), 'app.rss');
    assert.ok(max > 148 * MB && mean < max - 140 * MB, `${mean} and ${max}`);
    const ended = seriesOf(await launch('app.rss', 'child spike=90', '-I', '60s'), 'app.rss');
    assert.ok(ended.max > 88 * MB, `${ended.max}`);
  });

  test("a short command is not given its launcher's memory", async () => {
    const { stdout } = await hwscope(['stat', '--json', '-r', '8', '-e', 'app.rss', '--', FAMILY]);
    const own = seriesOf(await launch('app.rss', 'hold=150', '-I', '60s'), 'app.rss').max - 150 * MB;
    const { max } = JSON.parse(stdout).series.find(({ name }) => name === 'app.rss') ?? {};
    assert.ok(!(max > own + MB / 2), `${max} beside ${own}`);
  });

  test('--duration ends children and orphans, and a command that exits leaves its own', async (t) => {
    const db = newStore();
    const script = `sleep 600 & echo $!; (env -i sleep 600 & echo $!; wait) & (setsid sleep 600 & echo $!); wait`;
    const running = steer(t, start(binary, ['record', '--db', db, '-e', 'wall.time', '--no-inherit', '--', 'sh', '-c', script]));
    const pids = [await running.paused(), await running.paused(), await running.paused()];
    await hwscopeJson(['stop', '--db', db]);
    assert.equal((await running.done).code, 0);
    assert.deepEqual(pids.map(stateOf), ['Z', 'Z', 'Z']);

    // The pipes close only when every process that holds them has gone.
    assert.equal((await hwscope(['record', '-e', 'wall.time', '-d', '200ms', '--', 'sh', '-c', 'sleep 600; :'])).code, 0);

    const left = Number((await hwscope(['record', '-e', 'wall.time', '--', 'sh', '-c', 'sleep 600 >&- 2>&- & echo $!'])).stdout);
    assert.notEqual(stateOf(left), 'Z');
    process.kill(left);
  });

  test('a command that exits while hwscope is stopped has its true time', async (t) => {
    const db = newStore();
    const before = performance.now();
    const running = steer(t, start(binary, ['record', '--db', db, '-e', 'wall.time', '--', FAMILY, 'pause']));
    const pid = await running.paused();
    running.child.kill('SIGSTOP');
    await until(() => stateOf(running.pid) === 'T');
    await sleep(300);
    running.resume();
    await until(() => stateOf(pid) === 'Z');
    const children = (await start('pgrep', ['-P', `${running.pid}`]).done).stdout.trim().split('\n');
    await until(() => children.every((child) => stateOf(child) === 'Z'));
    const atMost = performance.now() - before;
    await sleep(1000);
    running.child.kill('SIGCONT');
    assert.equal((await running.done).code, 0);
    const ms = totalMs(await hwscopeJson(['show', 'latest', '--db', db]), 'wall.time');
    assert.ok(ms > 300 && ms < atMost, `${ms} of at most ${atMost} ms`);
  });

  test('that time is not made up when nothing was left to see the exit', async (t) => {
    const running = steer(t, start(binary, ['record', '-e', 'wall.time', '--', FAMILY, 'pause']));
    const pid = await running.paused();
    const children = (await start('pgrep', ['-P', `${running.pid}`]).done).stdout.trim().split('\n').map(Number);
    const stopped = [running.pid, ...children.filter((child) => child !== pid)];
    for (const one of stopped) process.kill(one, 'SIGSTOP');
    await until(() => stopped.every((one) => stateOf(one) === 'T'));
    running.resume();
    await until(() => stateOf(pid) === 'Z');
    for (const one of stopped.reverse()) process.kill(one, 'SIGCONT');
    const { code, stderr } = await running.done;
    assert.equal(code, 3);
    assert.match(stderr, /exited while hwscope was stopped/);
  });

  test('600 threads under a limit of 1024 descriptors leave some for the store', counts, async (t) => {
    const target = family(t, 'threads=600 pause last:100 pause');
    await target.paused();
    const recording = await record(t, ['-e', TIMES, '--per-thread', '--pid', target.pid], 'ulimit -n 1024');
    await target.step();
    const summary = await recording.stop();
    assertBurnt(summary, 'cpu.task-clock', 100);
    assert.ok(summary.series.some(({ name, label, total }) => name.startsWith('app.cpu_time@') && label === 'last' && total > 99e6));
    assert.match(JSON.stringify(summary), /too few file descriptors/);
  });

  test('a command owns standard output', async () => {
    const file = join(scratch(), 'report');
    const run = (...options) => hwscope(['record', '-e', 'wall.time', ...options, '--', 'printf', 'payload']);
    const plain = await run();
    assert.deepEqual([plain.stdout, /wall\.time/.test(plain.stderr)], ['payload', true]);
    const { stdout, stderr } = await run('-o', file);
    assert.deepEqual([stdout, stderr, /wall\.time/.test(readFileSync(file, 'utf8'))], ['payload', '', true]);
    assert.equal((await run('--json', '-o', file)).stdout, 'payload');
    assert.ok(JSON.parse(readFileSync(file, 'utf8')).series);
    assert.equal((await run('--json')).stderr, 'payload');
    const refused = await run('-o', join(file, 'below'));
    assert.deepEqual([refused.stdout, /cannot write/.test(refused.stderr)], ['', true]);
  });
});
