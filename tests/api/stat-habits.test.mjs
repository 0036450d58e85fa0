// What users of `perf stat` and hyperfine expect of `hwscope stat`.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, hwscope, hwscopeJson, program, scratch, seriesOf, start, until } from '../support/hwscope.mjs';

const stat = (...args) => hwscopeJson(['stat', ...args]);

/** The fields of each line that -x prints. */
async function fields(...args) {
  const { code, stderr } = await hwscope(['stat', '-x', ';', ...args]);
  assert.equal(code, 0, stderr);
  return stderr.split('\n').filter((line) => line.includes(';')).map((line) => line.split(';'));
}

test('the default table leads with times and peak memory, and has no threads and no long notes', async () => {
  const command = ['--', 'sh', '-c', `${program('touch_pages')} 20000; sleep 0.6`];
  const document = await stat(...command);
  const names = document.series.map(({ name }) => name);
  assert.deepEqual(names.slice(0, 4), ['wall.time', 'app.user_time', 'app.system_time', 'max(app.rss)']);
  assert.ok(seriesOf(document, 'max(app.rss)').mean >= 20000 * 4096 && !names.some((name) => name.includes('@tid')));
  const asked = await stat('--runs', '2', '-e', 'app.cpu_time, max(app.rss)', '--', program('touch_pages'), '20000');
  assert.deepEqual(seriesOf(asked, 'max(app.rss)').values.map((bytes) => bytes >= 20000 * 4096), [true, true]);
  const { stderr } = await hwscope(['stat', '-r', '2', '--sysroot', scratch(), '--', 'true']);
  assert.equal(stderr.match(/^.*GPU.*$/gm).length, 1, stderr);
});

test('a run with no time in user mode has none, and not a remainder of rounding', async () => {
  const { values } = seriesOf(await stat('-r', '40', '-e', 'app.user_time', '--', 'true'), 'app.user_time');
  assert.ok(values.length === 40 && values.filter((ns) => ns > 0 && ns < 1000).length <= 1, values.join());
});

test("-x prints perf's fields, and -I intervals that add up to the run", async () => {
  const thrice = (amount) => `for n in 1 2 3; do ${program('annotated')} ${amount}; sleep 0.1; done`;
  const counting = (amount) => ['-e', 'prog.items', '--', 'sh', '-c', thrice(amount)];
  const named = (lines, place) => lines.filter((line) => line[place] === 'prog.items');
  const [[value, unit, , spread, , share, ...rest]] = named(await fields('-r', '2', ...counting(7)), 2);
  assert.deepEqual([value, unit, spread, share, rest], ['21', '', '0.00%', '100.00', ['', '']]);
  const lines = await fields('-I', '50', ...counting(5));
  assert.equal(named(lines, 3).reduce((sum, line) => sum + (Number(line[1]) || 0), 0), 15);
  const times = lines.filter((line) => line[3] === 'wall.time').map(([time]) => Number(time));
  assert.ok(times.length >= 2 && times.every((time, place) => place === 0 || time > times[place - 1]), `${times}`);
});

test('-p measures a running process: until an interrupt, for a duration, or while a command runs', async (t) => {
  const target = start('sleep', ['600']);
  t.after(() => target.child.kill());
  const args = ['stat', '-p', `${target.child.pid}`, '-e', 'app.threads'];
  const running = start(binary, [...args, '-I', '100']);
  await until(() => /time +app\.threads|app\.threads.*\n *\d/.test(running.output.stderr));
  running.child.kill('SIGINT');
  const { code, stderr } = await running.done;
  assert.equal(code, 0, stderr);
  assert.match(stderr, /1 run\n[^]*app\.threads +1\n/);
  assert.ok(seriesOf(await hwscopeJson([...args, '--duration', '0.2']), 'wall.time').mean >= 0.19e9);
  assert.equal(seriesOf(await hwscopeJson([...args, '--', program('annotated')]), 'app.threads').mean, 1);
});

test('-C sums the chosen CPUs alone', async (t) => {
  const { code } = await hwscope(['stat', '-a', '--per-cpu', '-e', 'cpu-clock@cpu1', '--', 'true']);
  if (code !== 0) return t.skip('this user cannot count whole CPUs, or there is only one');
  const on = (cpus) => stat('-C', cpus, '--per-cpu', '-e', 'cpu-clock,twice=cpu-clock*2', '--', 'sleep', '0.05');
  const value = (document, name) => seriesOf(document, name).mean;
  const [one, both] = [await on('1'), await on('0-1')];
  assert.equal(value(one, 'cpu.cpu-clock'), value(one, 'cpu.cpu-clock@cpu1'));
  assert.equal(value(one, 'user.twice'), 2 * value(one, 'cpu.cpu-clock@cpu1'));
  assert.ok(!one.series.some(({ name }) => name.endsWith('@cpu0')));
  assert.equal(value(both, 'cpu.cpu-clock'), value(both, 'cpu.cpu-clock@cpu0') + value(both, 'cpu.cpu-clock@cpu1'));
  for (const wrong of ['', '1-0', 'x', '0-', '99999']) assert.equal((await hwscope(['stat', '-C', wrong, '--', 'true'])).code, 2);
});

test('--prepare comes before each run, --cleanup after the last, and --ignore-failure counts every run', async () => {
  const log = join(scratch(), 'log');
  const say = (word) => `printf ${word} >> ${log}`;
  const args = ['-e', 'wall.time', '-r', '3', '-w', '1', '--cleanup', say('c'), '--', 'sh', '-c', `${say('r')}; exit 4`];
  const { runs, failed } = await stat('-i', '--prepare', say('p'), ...args);
  assert.deepEqual([runs, failed, readFileSync(log, 'utf8')], [3, [], 'prprprprc']);
  assert.equal((await hwscope(['stat', '--prepare', 'false', ...args])).code, 3);
  assert.equal(readFileSync(log, 'utf8'), 'prprprprcc');
});

test('the later runs of a brief command fail, print and are interrupted as the first would', async () => {
  const log = join(scratch(), 'log');
  const line = `echo >> ${log}; echo out; case $(wc -l < ${log}) in 3) exit 5;; 4) kill -KILL $$;; 6) exec sleep 60;; esac`;
  const running = start(binary, ['stat', '--json', '-e', 'wall.time', '-r', '9', '--', 'sh', '-c', line]);
  await until(() => existsSync(log) && readFileSync(log).length === 6);
  running.child.kill('SIGINT');
  const { code, stdout } = await running.done;
  const { series, failed } = JSON.parse(stdout);
  assert.deepEqual([code, ...failed.map(({ exit_code }) => exit_code)], [5, 5, 137]);
  assert.deepEqual(series[0].values.map((ns) => ns > 0), [true, true, true]);
});
