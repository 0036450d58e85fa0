// Call stacks of real programs, built with no frame pointers.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { binary, hwscope, hwscopeJson, newStore, scratch, seriesOf, serve, start, until } from '../support/hwscope.mjs';
import { assertSplit, buildCallers, weightOf } from '../support/callers.mjs';

const paranoid = Number(readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const isRoot = process.getuid() === 0;
const asRoot = { skip: !isRoot && 'needs root' };
const CALLERS = buildCallers(`callers${process.pid}`);
// Some 300 samples: a share of 60% then has a standard error of at most 2.8 points.
const [MS, POINTS] = ['300', 14];

async function profile(command, { options = ['-g'], reading = [] } = {}) {
  const db = newStore();
  const summary = await hwscopeJson(['record', '--db', db, '-e', 'task-clock', ...options, '--', ...command]);
  const found = await hwscopeJson(['profile', 'latest', '--db', db, ...reading]);
  return { ...found, summary, clockMs: seriesOf(summary, 'cpu.task-clock').total / 1e6 };
}

function assertAddsUp({ total_ms: total, clockMs }) {
  assert.ok(Math.abs(total - clockMs) < 0.05 * clockMs + 5, `${total} ms of stacks in ${clockMs} ms`);
}

describe('stacks', { concurrency: 2, skip: !isRoot && paranoid > 2 && 'perf events are closed to this user' }, () => {
  for (const [mode, path] of [
    ['split', ['main']],
    ['thread', ['in_thread']],
    ['fork', ['main', 'in_child']],
    ['signal', ['[signal]', 'in_handler']],
  ])
    test(`${mode}: callers have their shares, stacks reach their root, and it all adds up`, async () => {
      const found = await profile(['sh', '-c', `"$0" ${mode} ${MS}; :`, CALLERS]);
      assertSplit(found, path, POINTS);
      assert.ok(found.cut_short < 0.02, `${found.cut_short}`);
      assertAddsUp(found);
      assert.equal(found.threads[0].name, mode === 'thread' ? 'worker' : basename(CALLERS).slice(0, 15));
    });

  test('a static program has no index of its tables', async () => {
    const found = await profile([buildCallers('static', { flags: ['-static', '-DSTATIC'] }), 'split', MS]);
    assertSplit(found, ['main'], POINTS);
    assert.ok(found.cut_short < 0.02, `${found.cut_short}`);
  });

  test('a library that takes the place of an unloaded one has its own names', async () => {
    const plugin = (name) => buildCallers(`${name}.so`, { flags: ['-shared', '-fPIC', `-DPLUGIN=${name}`] });
    const found = await profile([CALLERS, 'plugins', '150', plugin('first'), plugin('other')]);
    for (const name of ['first', 'other']) assert.ok(weightOf(found, 'main', 'run', name, 'split') > 100, name);
  });

  test('a stripped function is its module and its start, and no neighbour', async () => {
    const stripped = buildCallers('stripped');
    const [, leaf] = execFileSync('nm', [stripped], { encoding: 'utf8' }).match(/0*(\w+) t leaf$/m);
    execFileSync('strip', [stripped]);
    assert.equal((await profile([stripped, 'split', '100'])).functions[0].name, `stripped+0x${leaf}`);
  });

  test('a stack deeper than its copy is shown as cut short', async () => {
    const found = await profile([CALLERS, 'deep', '100']);
    assert.ok(found.cut_short > 0.8 && weightOf(found, 'all', '[cut short]', 'recurse') > 70);
  });

  test('any event can be the trigger', async () => {
    const found = await profile([CALLERS, 'kernel', '200'], { options: ['--stack-event', 'Page_Faults', '-e', 'page-faults'] });
    const faults = seriesOf(found.summary, 'cpu.page-faults').total;
    assert.equal(found.event, 'cpu.page-faults');
    assert.ok(Math.abs(found.total_events - faults) < 0.1 * faults, `${found.total_events} of ${faults}`);
    assert.ok(weightOf(found, 'in_kernel', 'touch_pages') > 0.6 * faults);
  });

  test('what cannot trigger stacks is refused', async () => {
    for (const [options, message] of [
      [['--stack-event', 'sys.mem_used'], /only one of the CPU's own events/],
      [['--stack-event', 'cpu.software'], /only one of the CPU's own events/],
      [['--stack-event', 'cs,faults'], /must be one counter/],
      [['--stack-event', 'page-fautls'], /did you mean/],
      [['-F', '0'], /--stack-rate cannot be/],
    ]) {
      const { code, stderr } = await hwscope(['record', ...options, '--', 'true']);
      assert.equal(code, 2, stderr);
      assert.match(stderr, message);
    }
  });

  for (const by of ['pid', 'app'])
    test(`a running program whose file is gone is profiled by ${by}, while it records`, async (t) => {
      const file = join(scratch(), `later-${by}-${process.pid}`);
      copyFileSync(CALLERS, file);
      const [target, server] = [start(file, ['later', '60000']), await serve()];
      t.after(() => (target.child.kill(), server.stop()));
      await until(() => target.output.stdout);
      rmSync(file);
      copyFileSync('/bin/sh', file);
      const { id } = await server.api('POST', '/sessions', { counters: ['task-clock'], stacks: true, target: { [by]: by === 'pid' ? target.child.pid : basename(file) } });
      target.child.stdin.write('\n');
      const read = () => server.api('GET', `/sessions/${id}/profile`);
      await until(async () => (await read()).samples > 300);
      assertSplit(await read(), ['main'], POINTS);
    });

  test('samples that hwscope could not take in time are shown as lost', async (t) => {
    const db = newStore();
    // With addresses not randomised, as for the sanitizers, the kernel copies so little stack that all would fit.
    const script = 'setarch "$(uname -m)" "$0" later 600; echo done; read line';
    const running = start(binary, ['record', '--db', db, '-g', '-e', 'task-clock', '--', 'sh', '-c', script, CALLERS]);
    t.after(() => running.child.kill('SIGCONT'));
    await until(() => running.output.stdout);
    running.child.kill('SIGSTOP');
    await until(() => /^State:\sT/m.test(readFileSync(`/proc/${running.child.pid}/status`, 'utf8')));
    running.child.stdin.write('\n');
    await until(() => running.output.stdout.includes('done'));
    running.child.kill('SIGCONT');
    await sleep(100);
    running.child.stdin.end('\n');
    assert.equal((await running.done).code, 0);
    const found = await hwscopeJson(['profile', 'latest', '--db', db]);
    const summary = await hwscopeJson(['show', 'latest', '--db', db]);
    assert.ok(found.lost_stacks_ms > 200 && summary.session.lost.stacks > 200, `${found.lost_stacks_ms} ms`);
    assertAddsUp({ ...found, clockMs: seriesOf(summary, 'cpu.task-clock').total / 1e6 });
  });

  test('root gets kernel frames, in the whole system too', asRoot, async () => {
    // Slowly, since on a busy machine the whole system's stacks can come faster than they are unwound.
    const found = await profile([CALLERS, 'kernel', '500'], { options: ['-g', '-a', '-F', '199'], reading: ['--thread', basename(CALLERS).slice(0, 15)] });
    assert.ok(weightOf(found, 'main', 'in_kernel', 'touch_pages') > 100);
    assert.ok(found.functions.some(({ module, name }) => module === '[kernel]' && /mmap|fault/.test(name)));
  });

  test('an ordinary user gets user frames, and the kernel as one', { skip: paranoid !== 2 && 'needs perf_event_paranoid=2' }, async () => {
    const folder = scratch();
    chmodSync(folder, 0o777);
    for (const [from, to] of [[binary, 'program'], [CALLERS, 'callers']]) copyFileSync(from, join(folder, to));
    const options = { env: { XDG_DATA_HOME: folder }, cwd: folder, ...(isRoot && { uid: 65534, gid: 65534 }) };
    const run = async (...args) => JSON.parse((await start(join(folder, 'program'), args, options).done).stdout);
    const summary = await run('record', '--json', '-g', '-e', 'task-clock', '--', 'sh', '-c', `./callers split ${MS}; ./callers kernel 200`);
    const found = await run('profile', 'latest', '--json');
    assertSplit(found, ['main'], POINTS);
    assert.ok(weightOf(found, '[kernel, not sampled]') > 60);
    assertAddsUp({ ...found, clockMs: seriesOf(summary, 'cpu.task-clock').total / 1e6 });
  });

  const canUnshare = isRoot && spawnSync('unshare', ['-m', 'true']).status === 0;
  test("a container's files are read through its own root", { skip: !canUnshare && 'needs a mount namespace' }, async () => {
    const inside = join(scratch(), 'inside');
    mkdirSync(inside);
    const script = `mount -t tmpfs none ${inside} && cp "$1" ${inside}/lib.so && "$0" plugins ${MS} ${inside}/lib.so; sleep 1`;
    const plugin = buildCallers('lib.so', { flags: ['-shared', '-fPIC', '-DPLUGIN=contained'] });
    assertSplit(await profile(['unshare', '-m', 'sh', '-c', script, CALLERS, plugin]), ['contained'], POINTS);
  });

  test("a JIT's functions have the names in its map", async (t) => {
    const script = `function hotLoop() { let x = 0; for (let i = 0; i < 1e6; i++) x += i % 7; return x; }
      while (process.cpuUsage().user < 6e5) hotLoop();
      require('fs').writeFileSync(process.argv[1], '' + process.pid); setTimeout(() => {}, 500);`;
    const folder = scratch();
    t.after(() => rmSync(`/tmp/perf-${readFileSync(join(folder, 'pid'))}.map`));
    const found = await profile([process.execPath, '--perf-basic-prof', `--logfile=${folder}/log`, '--no-logfile-per-isolate', '-e', script, join(folder, 'pid')]);
    assert.ok(found.functions.some(({ name, module, self_ms: ms }) => name.includes('hotLoop') && module === '[jit]' && ms > 100));
    assert.ok(found.cut_short < 0.1, `${found.cut_short}`);
  });

  test('a wait has the stack at which it began, and its length', asRoot, async () => {
    const found = await profile([CALLERS, 'nap', '200'], { options: ['--explain'], reading: ['--kind', 'wait'] });
    const ms = weightOf(found, 'main', 'nap', 'usleep');
    assert.match(found.functions[0].name, /nanosleep/);
    assert.ok(ms >= 195 && ms < found.summary.session.duration_ms, `${ms} ms`);
  });

  test('a program that switches all the time is still measured', asRoot, async () => {
    const found = await profile([CALLERS, 'chatter', '200'], { options: ['--explain'] });
    assertAddsUp(found);
    assert.ok(weightOf(found, 'main', 'chatter') > 0.2 * found.total_ms);
  });
});
