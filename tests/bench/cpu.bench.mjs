// What sampling six software events on every CPU costs, beside perf stat and a bare loop. Needs root.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { binary, buildFolder, newStore, scratch, serve, start } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';
import { alternate, digits, report } from './measure.mjs';

const EVENTS = ['task-clock', 'context-switches', 'cpu-migrations', 'page-faults', 'minor-faults', 'major-faults'];
const SECONDS = 3;
const benchmark = (name) => join(buildFolder, 'tests/bench', name);
const perfArguments = (file) => ['stat', '-a', '-A', '-I', '1', '-x', ',', '-e', EVENTS.join(), '-o', file];

async function output(file, args, options) {
  const { code, stdout, stderr } = await start(file, args, options).done;
  assert.equal(code, 0, stderr);
  return { stdout, stderr };
}

/** Runs a command, and gives its output and its CPU time in percent of one core. */
async function costOf(...command) {
  const { stdout, stderr } = await output('bash', ['-c', 'TIMEFORMAT="%U %S"; time "$@"', 'bash', ...command]);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { stdout, cpu: (100 * (user + system)) / SECONDS };
}

async function recording(intervalMs) {
  const settings = ['-a', '--per-cpu', '-e', EVENTS.join(), '--interval', `${intervalMs}ms`, '--duration', `${SECONDS}s`];
  const { stdout, cpu } = await costOf(binary, 'record', '--json', '--db', newStore(), ...settings);
  return { cpu, delivered: (100 * JSON.parse(stdout).session.samples * intervalMs) / (SECONDS * 1000) };
}

async function perfStat() {
  const file = join(scratch(), 'perf.csv');
  const { cpu } = await costOf('perf', ...perfArguments(file), 'sleep', String(SECONDS));
  const samples = readFileSync(file, 'utf8').match(/,CPU0,.*,page-faults,/g).length;
  return { cpu, delivered: (100 * samples) / (SECONDS * 1000) };
}

async function victim() {
  await sleep(300);
  return Number((await output(benchmark('victim'), [String(SECONDS)])).stdout);
}

async function victimOf(file, args) {
  const { child, done } = start(file, args);
  const taken = await victim();
  assert.ok(child.kill('SIGINT'), `${file} ended early`);
  await done;
  return taken;
}

async function victimOfServer() {
  const server = await serve();
  const client = await openLive(server.url);
  client.socket.removeAllListeners('message'); // Its own parsing is not the profiler's.
  await server.api('POST', '/sessions', { counters: EVENTS, interval_ms: 1, per_cpu: true });
  const taken = await victim();
  await server.api('POST', '/sessions/latest/stop');
  const { samples, duration_ms } = await server.api('GET', '/sessions/latest');
  client.socket.terminate();
  await server.stop();
  return { taken, delivered: (100 * samples) / duration_ms };
}

const idle = await alternate({ hwscope: () => recording(1), perf: perfStat, fastest: () => recording(0.1) }, 3);
report("CPU time at 1 ms, storing everything, over `perf stat -a -A -I 1`'s", {
  value: idle.hwscope.cpu / idle.perf.cpu,
  atMost: 0.5,
  detail: `${digits(idle.hwscope.cpu)}% and ${digits(idle.perf.cpu)}% of a core`,
});
report('Samples delivered at 1 ms, idle machine', {
  value: idle.hwscope.delivered,
  unit: '%',
  atLeast: 99.9,
  detail: `perf: ${digits(idle.perf.delivered)}%`,
});
report('Samples delivered at 100 us, idle machine', {
  value: idle.fastest.delivered,
  unit: '%',
  detail: `${digits(idle.fastest.cpu)}% of a core`,
});

const busy = await alternate({
  alone: victim,
  hwscope: victimOfServer,
  perf: () => victimOf('perf', perfArguments(join(scratch(), 'perf.csv'))),
  loop: () => victimOf(benchmark('bare_loop'), []),
});
const [ours, perfs, loops] = [busy.hwscope.taken, busy.perf, busy.loop].map((taken) => taken - busy.alone);
report("Taken from a victim at 1 ms, with storage and a live client, over perf's", {
  value: ours / perfs,
  atMost: 0.2,
  detail: `${digits(ours)}% and ${digits(perfs)}% of a core, beyond ${digits(busy.alone)}% with no profiler`,
});
report("The same over a bare timer-and-read loop's", {
  value: ours / loops,
  atMost: 1,
  detail: `${digits(ours)}% and ${digits(loops)}% of a core`,
});
report('Samples delivered at 1 ms, every core busy', { value: busy.hwscope.delivered, unit: '%', atLeast: 99.9 });

const perValue = (cpus) => async () =>
  Number((await output(benchmark('many_cpus'), [], { env: { CPUS: cpus, CK_VERBOSITY: 'silent' } })).stdout);
const { few, many } = await alternate({ few: perValue(8), many: perValue(128) });
report('Cost of a value with 128 CPUs x 12 events, over that with 8 CPUs', {
  value: many / few,
  atMost: 1,
  detail: `${digits(many)} ns and ${digits(few)} ns, on a fake kernel`,
});
