// What the /proc figures cost, beside Prometheus' node exporter reading the same files.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startGame } from '../support/android.mjs';
import { binary, newStore, sourceFolder, start, until } from '../support/hwscope.mjs';
import { alternate, digits, report } from './measure.mjs';

const [WINDOW_MS, INTERVAL_MS, ROUNDS] = [2000, 100, 6];

/** Over all of a process's threads. */
function cpuMs(pid) {
  const used = (tid) => parseInt(readFileSync(`/proc/${pid}/task/${tid}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((total, tid) => total + used(tid), 0) / 1e6;
}

/** The share of a core that a process uses while `work` runs, in percent. Ends the process. */
async function percentOf({ child, done }, work) {
  const [before, began] = [cpuMs(child.pid), performance.now()];
  await work();
  const percent = (100 * (cpuMs(child.pid) - before)) / (performance.now() - began);
  child.kill('SIGINT');
  await done;
  return percent;
}

async function recording(...options) {
  const running = start(binary, ['record', '--db', newStore(), '--interval', `${INTERVAL_MS}ms`, ...options]);
  await sleep(1200);
  return percentOf(running, () => sleep(WINDOW_MS));
}

// Unpacked and not installed, since the package would start a service that listens on every interface.
const unpacked = join(sourceFolder, 'build/cache/node-exporter');
const architecture = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
const fetcher = join(sourceFolder, 'deploy/debian-fetch');
execFileSync(fetcher, ['packages', architecture, unpacked, 'prometheus-node-exporter']);

async function exporting() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const running = start(join(unpacked, 'usr/bin/prometheus-node-exporter'), [
    `--web.listen-address=${address}`,
    '--web.disable-exporter-metrics',
    ...['disable-defaults', 'cpu', 'meminfo'].map((collector) => `--collector.${collector}`),
  ]);
  const headers = { 'Accept-Encoding': 'identity' };
  const scrape = async () => (await fetch(`http://${address}/metrics`, { headers })).text();
  await until(() => running.output.stderr.includes('Listening on'), 'the node exporter');
  await scrape();
  return percentOf(running, async () => {
    for (let left = WINDOW_MS; left > 0; left -= INTERVAL_MS) await Promise.all([scrape(), sleep(INTERVAL_MS)]);
  });
}

const argv0 = `game-${process.pid}`;
const game = await startGame({ argv0, threads: 100 });
const used = await alternate(
  {
    ours: () => recording('-e', 'sys.cpu_util,sys.mem_used', '--per-cpu'),
    theirs: exporting,
    following: () => recording('--app', argv0),
    waiting: () => recording('--app', 'not-running'),
  },
  ROUNDS,
);
await game.exit();

const each = (percent) => `${digits(percent * INTERVAL_MS * 10)} µs`;
report('One reading of per-CPU time and memory, against the node exporter', {
  ...used.estimate(({ ours, theirs }) => (100 * ours) / theirs),
  unit: '%',
  atMost: 100,
  detail: `CPU time of the whole process: ${each(used.ours)} to read and store, ${each(used.theirs)} to read and serve`,
});
const budget = { unit: '%', atMost: 0.3, detail: 'of one core, at 100 ms, with no dumpsys' };
report('Recording the overview of an app with 100 threads', { ...used.estimate(({ following }) => following), ...budget });
report('Recording the overview while waiting for an app', { ...used.estimate(({ waiting }) => waiting), ...budget });
