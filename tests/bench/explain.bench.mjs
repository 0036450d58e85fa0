// How often `explain` is right about planted causes, what --explain costs a game, and how quickly it answers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { binary, buildFolder, hwscopeJson, newStore, program, serve, start } from '../support/hwscope.mjs';
import { PLANTS, recordPlanted } from '../support/planted.mjs';
import { alternate, digits, report, timed } from './measure.mjs';

const FRAMES = Number(process.env.HWSCOPE_PLANTED_FRAMES ?? 700);
const plants = Object.keys(PLANTS).filter((plant) => plant !== 'gpu');

for (const asUser of process.getuid() === 0 ? [false, true] : [true]) {
  const runs = [
    await recordPlanted({ plants, frames: FRAMES, seed: Date.now() % 1e6, asUser }),
    await recordPlanted({ plants: ['gpu', 'sleep'], frames: 480, asUser, args: ['--simulate-gpu', 'G720'] }),
  ];
  // The second run would otherwise weigh far more than each of the other plants.
  const marked = [...runs[0].marked, ...runs[1].marked.filter(({ plant }) => plant === 'gpu')];
  const share = (part) => (100 * marked.filter((one) => one[part]).length) / marked.length;
  const who = asUser ? 'an ordinary user' : 'root';
  const parts = ['cause', 'function', 'culprit'].map((part) => `${part} ${digits(share(part))}%`).join(', ');
  report(`Planted frames with the right cause, function and culprit, as ${who}`, {
    value: share('all'),
    unit: '%',
    atLeast: 95,
    detail: `${parts}; of ${marked.length}, and ${runs[0].disturbed} more that the machine's own load took over`,
  });
  report(`Planted frames with a wrong cause or name, as ${who}`, { value: share('wrong'), unit: '%', atMost: 1 });
}

/** The mean length of frames that each do a fixed amount of work on several threads, in ms. */
async function meanFrame(...launcher) {
  const [file, ...args] = [...launcher, program('planted'), 'speed'];
  return Number((await start(file, args).done).stdout.match(/^mean ([\d.]+)/m)[1]);
}

const recorded = (...options) => meanFrame(binary, 'record', ...options, '--db', newStore(), '--');
const speeds = await alternate(
  { alone: () => meanFrame(), counted: () => recorded(), sampled: () => recorded('--stacks'), explained: () => recorded('--explain') },
  11,
);
for (const [what, name, atMost] of [
  ['Speed that `--explain` costs a game-like load', 'explained', 5],
  ['Of that, a recording with `--stacks` alone', 'sampled'],
  ['And of that, a recording of the default counters', 'counted'],
])
  report(what, {
    ...speeds.estimate((round) => 100 * (1 - round.alone / round[name])),
    unit: '%',
    atMost,
    detail: `${digits(speeds[name])} ms a frame against ${digits(speeds.alone)}`,
  });

const explained = {};
for (const minutes of [1, 10]) {
  const db = newStore();
  await start(join(buildFolder, 'tests/bench/explain_long'), [db, String(minutes)]).done;
  const server = await serve({ db });
  await server.api('GET', '/sessions/latest/explanations');
  const status = readFileSync(`/proc/${server.child.pid}/status`, 'utf8');
  explained[minutes] = { db, megabytes: Number(status.match(/VmHWM:\s+(\d+)/)[1]) / 1000 };
  await server.stop();
}
const times = await alternate({ ms: () => timed(() => hwscopeJson(['explain', '--db', explained[10].db, 'latest'])) }, 5);
report('Explaining ten minutes', {
  ...times.estimate(({ ms }) => ms),
  unit: 'ms',
  atMost: 1000,
  detail: 'a made-up session of 58,000 frames, 583 of them slow, and 1.7 million switches',
});
report('Memory of a server that explains ten minutes', {
  value: explained[10].megabytes,
  unit: 'MB',
  detail: `${digits(explained[1].megabytes)} MB for one minute; it grows by 32 bytes a frame`,
});
