// Whether a recording keeps up with every counter of a simulated GPU, 1000 times a second.
import { binary, newStore, start } from '../support/hwscope.mjs';
import { alternate, report } from './measure.mjs';

const SECONDS = 6;

async function record() {
  const args = ['--simulate-gpu', 'G720', '-e', 'gpu.all', '--interval', '1ms', '--duration', `${SECONDS}s`];
  // The shell's `times` ends with the CPU time of its children, as "0m0.41s 0m0.08s".
  const script = ['-c', '"$@" && times >&2', '-', binary, 'record', '--json', '--db', newStore(), ...args];
  const { stdout, stderr } = await start('sh', script).done;
  const { session, series } = JSON.parse(stdout);
  const [user, system] = [...stderr.matchAll(/m([\d.]+)s/g)].slice(-2).map((match) => Number(match[1]));
  return {
    kept: (100 * session.samples) / (session.samples + session.lost_samples),
    cpu: (100 * (user + system)) / SECONDS,
    series: series.length,
  };
}

const runs = await alternate({ record }, 3);
const { series } = runs.record;
report('Samples kept of `gpu.all` at 1 ms', {
  ...runs.estimate(({ record }) => record.kept),
  unit: '%',
  atLeast: 99.9,
  detail: `${series} series of a simulated Mali-G720`,
});
report('CPU for `gpu.all` at 1 ms', {
  ...runs.estimate(({ record }) => record.cpu),
  unit: '%',
  detail: 'of one core, with the simulator and summary',
});
