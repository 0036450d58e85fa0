// Call stacks, beside `perf record --call-graph dwarf` at the same rate.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildCallers, weightOf } from '../support/callers.mjs';
import { binary, hwscope, hwscopeJson, newStore, scratch, start } from '../support/hwscope.mjs';
import { alternate, digits, report } from './measure.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const STEADY_MS = Number(process.env.STEADY_MS ?? 10_000);
const folder = scratch();
const callers = buildCallers('callers');

// A compiler has deep stacks and thousands of functions.
const source = join(folder, 'big.c');
const body = (n) => `int f${n}(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * ${n} + (s >> 3) % ${n + 2}; return s; }`;
writeFileSync(source, Array.from({ length: 300 }, (_, n) => body(n)).join('\n'));
const cc1 = [execFileSync('cc', ['-print-prog-name=cc1'], { encoding: 'utf8' }).trim(), '-quiet', '-O3', source, '-o', '/dev/null'];

/** The CPU time, in ms, of a shell script's commands. */
async function cpuMs(script, ...words) {
  const { stdout } = await start('bash', ['-c', `{ ${script}; } >/dev/null 2>&1; times`, 'bash', ...words]).done;
  const [, ...parts] = stdout.match(/\n(\d+)m([\d.]+)s (\d+)m([\d.]+)s/).map(Number);
  return 1000 * (60 * (parts[0] + parts[2]) + parts[1] + parts[3]);
}

const own = join(folder, 'own');
/** Runs the compiler below `prefix`, then `after`. Gives the compiler's own CPU time, and that of all the rest. */
async function around(prefix, after = ':') {
  const all = await cpuMs(`${prefix} bash -c 'TIMEFORMAT="%3U %3S"; { time "$@"; } 2>${own}' bash "$@"; ${after}`, ...cc1);
  const target = 1000 * readFileSync(own, 'utf8').split(' ').reduce((sum, part) => sum + Number(part), 0);
  return { target, profiler: all - target };
}

const [db, data] = [newStore(), join(folder, 'perf.data')];
const PERF = `perf record -N -F 999 --call-graph dwarf -o ${data} --`;
const costs = await alternate(
  {
    ours: () => around(`${binary} record --db ${db} -g -e wall.time --`, `${binary} profile latest --db ${db}`),
    perf: () => around(PERF, `perf report -i ${data} --stdio --no-inline -g none`),
  },
  ROUNDS,
);
report("The profiler's own CPU time up to the report, over perf's", {
  ...costs.estimate((round) => round.ours.profiler / round.perf.profiler),
  atMost: 0.5,
  detail: `${digits(costs.ours.profiler)} ms and ${digits(costs.perf.profiler)} ms, for ${digits(costs.ours.target)} ms of cc1`,
});
report("The target's CPU time, over that under perf", {
  ...costs.estimate((round) => round.ours.target / round.perf.target),
  atMost: 1,
  detail: `${digits(costs.ours.target)} ms and ${digits(costs.perf.target)} ms`,
});

const compiler = await hwscopeJson(['profile', 'latest', '--db', db]);
report("Stacks of cc1 that reach their root", { value: 100 * (1 - compiler.cut_short), unit: '%', atLeast: 99, detail: `${compiler.samples} samples` });

// Both profile one run, so that they differ only by where their samples fell.
await cpuMs(`${binary} record --db ${db} -g -e wall.time -- ${PERF} "$@"`, ...cc1);
const ours = await hwscopeJson(['profile', 'latest', '--db', db, '--thread', 'cc1']);
const table = execFileSync('perf', ['report', '-i', data, '--stdio', '--no-children', '-g', 'none', '--sort', 'symbol'], { encoding: 'utf8', stdio: 'pipe' });
const theirs = [...table.matchAll(/^ +([\d.]+)% +\[.\] (?!0x)(\S+)/gm)].slice(0, 10);
const shareOf = (name) => (100 * ours.functions.filter((one) => one.name === name).reduce((sum, one) => sum + one.self_ms, 0)) / ours.total_ms;
report("The largest difference from perf, among cc1's ten heaviest named functions", {
  value: Math.max(...theirs.map(([, share, name]) => Math.abs(shareOf(name) - share))),
  unit: 'points',
  atMost: 3,
  detail: `the heaviest, ${theirs[0][2]}, has ${digits(shareOf(theirs[0][2]))}% and ${theirs[0][1]}%`,
});

/** The size of a session of the steady program as a file, and the recorder's memory half way and at the end. */
async function steady(ms) {
  const store = newStore();
  const { child, done } = start(binary, ['record', '--db', store, '-g', '-e', 'wall.time', '--', callers, 'split', `${ms}`]);
  const resident = [];
  while (child.exitCode === null) {
    resident.push(Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1] ?? resident.at(-1)) / 1000);
    await Promise.race([sleep(250), done]);
  }
  const file = join(folder, 'steady.hwscope');
  await hwscope(['export', 'latest', '--db', store, '-o', file]);
  return { ...(await hwscopeJson(['profile', 'latest', '--db', store])), bytes: statSync(file).size, resident };
}

const [short, long] = [await steady(100), await steady(STEADY_MS)];
const shares = ['sixty', 'thirty', 'ten'].map((name) => (100 * weightOf(long, name, 'leaf')) / weightOf(long, 'leaf'));
report('The largest error in a known split of 60, 30 and 10', {
  value: Math.max(...[60, 30, 10].map((known, at) => Math.abs(shares[at] - known))),
  unit: 'points',
  atMost: 3,
  detail: shares.map(digits).join(', '),
});
await cpuMs(`${PERF} "$@"`, callers, 'split', '1000');
const [ourSize, perfSize] = [(long.bytes - short.bytes) / (long.samples - short.samples), statSync(data).size / 1000];
report("perf's stored size of a sample, over ours", { value: perfSize / ourSize, atLeast: 300, detail: `${digits(perfSize)} and ${digits(ourSize)} bytes` });
report('The most memory while recording stacks', {
  value: long.resident.at(-1),
  unit: 'MB',
  atMost: 40,
  detail: `perf's buffers included; ${digits(long.resident[long.resident.length >> 1])} MB half way through ${STEADY_MS / 1000} s`,
});
