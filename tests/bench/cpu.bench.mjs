// What sampling six software events on every CPU costs, beside perf stat and bare timers. Needs root.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { binary, buildFolder, newStore, scratch, serve, start } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';
import { alternate, digits, report } from './measure.mjs';

const EVENTS = ['task-clock', 'context-switches', 'cpu-migrations', 'page-faults', 'minor-faults', 'major-faults'];
const SECONDS = 1.5;
const ROUNDS = 11;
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
  const { samples, lost_samples: lost } = JSON.parse(stdout).session;
  return { cpu, lost, delivered: (100 * samples) / (samples + lost) };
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
  const { samples, lost_samples: lost } = await server.api('GET', '/sessions/latest');
  client.socket.terminate();
  await server.stop();
  return { taken, delivered: (100 * samples) / (samples + lost) };
}

const timersMissed = async () => Number((await output(benchmark('bare_timers'), ['wake', String(SECONDS)])).stdout);
const idle = await alternate({ hwscope: () => recording(1), perf: perfStat, timers: timersMissed }, ROUNDS);
report("CPU time at 1 ms, storing everything, over `perf stat -a -A -I 1`'s", {
  ...idle.estimate(({ hwscope, perf }) => hwscope.cpu / perf.cpu),
  atMost: 0.5,
  detail: `${digits(idle.hwscope.cpu)}% and ${digits(idle.perf.cpu)}% of a core`,
});
report('Samples delivered at 1 ms, idle machine', {
  ...idle.estimate(({ hwscope }) => hwscope.delivered),
  unit: '%',
  detail: `perf: ${digits(idle.perf.delivered)}%`,
});
// One more on each side, since either often loses none.
report('Samples lost then, over those of bare timers pinned to each CPU', {
  ...idle.estimate(({ hwscope, timers }) => (hwscope.lost + 1) / (timers + 1)),
  atMost: 1,
  detail: `${idle.hwscope.lost} and ${idle.timers} of ${SECONDS * 1000}, each counted plus one`,
});
const fastest = await alternate({ hwscope: () => recording(0.1) });
report('Samples delivered at 100 us, idle machine', {
  ...fastest.estimate(({ hwscope }) => hwscope.delivered),
  unit: '%',
  detail: `${digits(fastest.hwscope.cpu)}% of a core`,
});

const busy = await alternate(
  {
    perf: () => victimOf('perf', perfArguments(join(scratch(), 'perf.csv'))),
    alone: victim,
    hwscope: victimOfServer,
    interrupts: () => victimOf(benchmark('bare_timers'), ['interrupts']),
  },
  ROUNDS,
);
const beyondAlone = (taken) => digits(taken - busy.alone);
report("Taken from a victim at 1 ms, with storage and a live client, over perf's", {
  ...busy.estimate(({ hwscope, perf, alone }) => (hwscope.taken - alone) / (perf - alone)),
  atMost: 0.12,
  detail: `${beyondAlone(busy.hwscope.taken)}% and ${beyondAlone(busy.perf)}% of a core, beyond ${digits(busy.alone)}% with no profiler`,
});
report("The same for bare timer interrupts on each CPU, which is the limit", {
  ...busy.estimate(({ interrupts, perf, alone }) => (interrupts - alone) / (perf - alone)),
  detail: `${beyondAlone(busy.interrupts)}% of a core`,
});
report('Samples delivered at 1 ms, every core busy', { ...busy.estimate(({ hwscope }) => hwscope.delivered), unit: '%' });

const perValue = (cpus) => async () =>
  Number((await output(benchmark('many_cpus'), [], { env: { CPUS: cpus, CK_VERBOSITY: 'silent' } })).stdout);
const values = await alternate({ few: perValue(8), many: perValue(128) });
report('Cost of a value with 128 CPUs x 12 events, over that with 8 CPUs', {
  ...values.estimate(({ few, many }) => many / few),
  atMost: 1,
  detail: `${digits(values.many)} ns and ${digits(values.few)} ns, on a fake kernel`,
});
