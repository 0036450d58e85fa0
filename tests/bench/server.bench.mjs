// What `hwscope serve` costs: idle, at its defaults, and in memory. The static binary is the one measured.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newStore, sourceFolder, start, until } from '../support/hwscope.mjs';
import { openLive, send } from '../support/wire.mjs';
import { alternate, digits, report } from './measure.mjs';

const staticBinary = join(sourceFolder, 'build/static/hwscope');
execFileSync(join(sourceFolder, 'deploy/build'), ['static'], { stdio: ['ignore', 'ignore', 'inherit'] });

let child, url;

async function serving(options, ...measures) {
  const server = start(staticBinary, ['serve', '--listen', '0', '--db', newStore(), ...options]);
  child = server.child;
  url = await until(() => server.output.stdout.match(/^(http:\S+)\/\n/)?.[1], 'the URL');
  for (const measure of measures) await measure();
  child.kill();
  await server.done;
}

async function api(method, path, body) {
  const { json } = await send(`${url}/api/v1${path}`, { method, body: JSON.stringify(body) });
  if (json?.error) throw new Error(json.error.message);
  return json;
}

/** Over all threads, from /proc/PID/task/TID/schedstat: the time on a CPU, and how often they were put on one. */
function scheduled() {
  const tasks = `/proc/${child.pid}/task`;
  const rows = readdirSync(tasks).map((tid) => readFileSync(`${tasks}/${tid}/schedstat`, 'utf8').split(' '));
  const sum = (column) => rows.reduce((total, row) => total + Number(row[column]), 0);
  return { cpuMs: sum(0) / 1e6, wakeUps: sum(2), ms: performance.now() };
}

async function rates(seconds) {
  const before = scheduled();
  await sleep(seconds * 1000);
  const after = scheduled();
  const ms = after.ms - before.ms;
  return { cpu: (100 * (after.cpuMs - before.cpuMs)) / ms, wakeUps: (1000 * (after.wakeUps - before.wakeUps)) / ms };
}

const megabytes = (field) =>
  readFileSync(`/proc/${child.pid}/status`, 'utf8').match(new RegExp(`${field}:\\s*(\\d+)`))[1] / 1024;

async function leave(live) {
  await api('POST', '/sessions/latest/stop');
  live.socket.close();
  await live.closed;
}

async function overview() {
  const live = await openLive(url);
  const { series, simulated } = await api('POST', '/sessions');
  await sleep(1000);
  const runs = await alternate({ cpu: async () => (await rates(3)).cpu });
  await leave(live);
  report(`The default overview, stored, with one live client${simulated ? ' and a simulated Mali-G720' : ''}`, {
    ...runs.estimate(({ cpu }) => cpu),
    unit: '%',
    atMost: 0.3,
    detail: `of one core; ${series.length} series at 100 ms${simulated ? ", the simulator's own work included" : ''}`,
  });
}

async function idle() {
  await sleep(1000);
  const { wakeUps } = await rates(10);
  report('Wake-ups with nobody watching', { value: wakeUps, unit: 'a second', atMost: 1, detail: 'after use' });
}

async function memory() {
  const HOUR_OF_SAMPLES = 36_000;
  for (const page of ['/', '/vendor/chart.js']) await send(url + page, { headers: { 'Accept-Encoding': 'gzip' } });
  const live = await openLive(url);
  await api('POST', '/sessions', { interval_ms: 1 });
  const residentAt = async (samples) => {
    await live.next('batch', (batch) => batch.samples >= samples);
    return megabytes('VmRSS');
  };
  const early = await residentAt(10_000);
  const late = await residentAt(10_000 + HOUR_OF_SAMPLES);
  await leave(live);
  for (const route of ['samples', 'summary', 'export']) await api('GET', `/sessions/latest/${route}`);
  report('Peak resident memory of the static binary', {
    value: megabytes('VmHWM'),
    unit: 'MB',
    atMost: 8,
    detail: `${digits(early)} MB before and ${digits(late)} MB after ${HOUR_OF_SAMPLES} samples, then queries`,
  });
}

await serving([], overview, idle, memory);
await serving(['--simulate-gpu', 'G720'], overview);
