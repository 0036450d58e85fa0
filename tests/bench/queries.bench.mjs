// Zooming and summing up long sessions, and starting with many, through the real binary's HTTP API.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { binary, buildFolder, newStore, program, serve, start } from '../support/hwscope.mjs';
import { makeSessions, output } from '../support/stores.mjs';
import { alternate, digits, report, timed } from './measure.mjs';

const HOUR_MS = 3_600_000;
const eight = 'cycles,instructions,ipc,page-faults,task-clock,cache-misses@cpu2,branches@cpu5,cycles@cpu8';

/** Reads an answer to its end, without parsing it. */
const ask = (url) =>
  new Promise((resolve, reject) => {
    get(url, (response) => {
      assert.equal(response.statusCode, 200);
      response.on('end', resolve).resume();
    }).on('error', reject);
  });

/** Makes a session of 100 series at 1 kHz, and gives the writer's peak resident memory in MB. */
async function recordAtOneKilohertz(db, seconds) {
  const { child, done } = start(program('make_sessions'), ['-d', seconds, '-i', '1', '-s', '100', db]);
  let peakKb = 0;
  const watch = setInterval(() => {
    if (child.exitCode === null)
      peakKb = Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1] ?? peakKb);
  }, 20);
  assert.equal((await done).code, 0);
  clearInterval(watch);
  return peakKb / 1024;
}

async function longSessions() {
  const db = newStore();
  const shortMb = await recordAtOneKilohertz(db, '360');
  const longMb = await recordAtOneKilohertz(db, '3600');
  report("Writer's memory after an hour's samples of 100 series, against 6 minutes'", {
    value: longMb / shortMb,
    atMost: 1.2,
    detail: `${digits(longMb)} MB and ${digits(shortMb)} MB resident, with shared libraries`,
  });

  const rival = join(buildFolder, 'tests/bench/row_per_value');
  const rows = newStore();
  await output(rival, [rows, '900000', '8']);
  const server = await serve({ db });
  const time = (path) => () => timed(() => ask(`${server.url}/api/v1/sessions/${path}`));
  const zoom = (id, window = '') => time(`${id}/samples?series=${eight}&points=1000${window}`);

  const zooms = {};
  for (let ms = HOUR_MS; ms > 100; ms /= Math.SQRT2) {
    const from = (HOUR_MS - ms) / 3;
    zooms[digits(ms / 1000)] = zoom(2, `&from=${from}&to=${from + ms}`);
  }
  const zoomed = await alternate(zooms);
  const [window] = Object.entries(zoomed).sort((a, b) => b[1] - a[1])[0];
  report('Slowest zoom: 8 series, 1000 points, of 1 hour x 1 kHz x 100 series', {
    ...zoomed.estimate((round) => round[window]),
    unit: 'ms',
    atMost: 20,
    detail: `a window of ${window} s, among ${Object.keys(zooms).length} widths`,
  });

  const race = await alternate({ chunks: zooms[window], rows: async () => Number(await output(rival, [rows])) }, 3);
  report('That zoom, against a query over 15 minutes stored as a row per value', {
    ...race.estimate(({ chunks, rows }) => chunks / rows),
    atMost: 0.02,
    detail: `${digits(race.chunks)} ms and ${digits(race.rows)} ms`,
  });
  const whole = await alternate({ short: zoom(1), long: zoom(2) }, 9);
  report('The whole hour, against the whole of 6 minutes', {
    ...whole.estimate(({ long, short }) => long / short),
    atMost: 2,
    detail: `${digits(whole.long)} ms and ${digits(whole.short)} ms`,
  });

  const sums = await alternate({ hour: time('2/summary'), exact: time('2/summary?from=1000&to=100900') }, 3);
  const { series } = await server.api('GET', '/sessions/2/summary?series=cycles');
  report('Summary of the hour, all 101 series', {
    ...sums.estimate(({ hour }) => hour),
    unit: 'ms',
    atMost: 1000,
    detail: `percentiles within ${digits(100 * series[0].percentile_error)}% of rank`,
  });
  report('Summary of 100 s, the longest with exact percentiles', { ...sums.estimate(({ exact }) => exact), unit: 'ms', atMost: 1000 });
  await server.stop();
}

async function manySessions() {
  const db = newStore();
  await makeSessions(db, '-n 2000 -d 2');
  async function firstAnswer() {
    const began = performance.now();
    const { child, done } = start(binary, ['serve', '--listen', '127.0.0.1:0', '--db', db]);
    const line = await new Promise((resolve) => child.stdout.once('data', resolve));
    await ask(`${line.match(/http:\/\/[^\s/]+/)[0]}/api/v1/sessions`);
    const ms = performance.now() - began;
    child.kill('SIGTERM');
    await done;
    return ms;
  }
  const starts = await alternate({ ms: firstAnswer }, 9);
  report('From starting the server to the list of 2,000 sessions', { ...starts.estimate(({ ms }) => ms), unit: 'ms', atMost: 50 });
}

await longSessions();
await manySessions();
