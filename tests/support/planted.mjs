// Running tests/programs/planted.c, and marking an explanation against what it says that it did.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { join } from 'node:path';

import { binary, program, scratch, start, until } from './hwscope.mjs';

/** The right answers. `worker` is the function in which the culprit worked. */
export const PLANTS = {
  work: { cause: 'running', in: 'solve_contacts' },
  faults: { cause: 'running', in: 'touch_textures' },
  sleep: { cause: 'blocked', in: 'nap_on_timer' },
  polls: { cause: 'blocked', in: 'poll_network' },
  io: { cause: 'blocked', in: 'save_game' },
  mutex: { cause: 'blocked', in: 'wait_for_mesh', by: 'streamer', worker: 'inflate_mesh' },
  chain: { cause: 'blocked', in: 'wait_for_level', by: 'decoder', worker: 'decode_audio' },
  neighbour: { cause: 'runnable', by: 'backup' },
  gpu: { cause: 'gpu', in: 'wait_for_gpu' },
};

const STATES = { running: 'running', throttled: 'running', runnable: 'runnable', blocked: 'blocked', gpu: 'blocked' };

/** Each frame, with the share of its extra time that the kernel's own figures put in each state. */
function readFrames(printed) {
  const frames = [...printed.matchAll(/^([a-z]+) ([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+)$/gm)].map(([, plant, ...numbers]) => {
    const [start, ms, running, runnable] = numbers.map(Number);
    return { plant, start, ms, times: { running, runnable, blocked: ms - running - runnable } };
  });
  const usual = [...frames].sort((a, b) => a.ms - b.ms)[frames.length >> 1].times;
  for (const frame of frames) {
    const gains = Object.entries(frame.times).map(([state, ms]) => [state, Math.max(ms - usual[state], 0)]);
    const gained = gains.reduce((sum, [, ms]) => sum + ms, 0);
    frame.shares = Object.fromEntries(gains.map(([state, ms]) => [state, ms / gained]));
  }
  return frames;
}

/**
 * What is right for a planted frame, or null where the machine's own load took over. Writing a file is work in the
 * kernel as well as waiting, in shares that depend on the disk: either is right if it is a third or more.
 */
function rightAnswer({ plant, shares }) {
  const causes = plant === 'io' ? ['blocked', 'running'] : [PLANTS[plant].cause];
  const planted = causes.reduce((sum, cause) => sum + shares[STATES[cause]], 0);
  return planted > 0.7 ? { ...PLANTS[plant], causes: causes.filter((cause) => shares[STATES[cause]] >= 1 / 3) } : null;
}

/**
 * Gives {marked, disturbed}. Each of `marked` is {plant, got, cause, function, culprit, all, wrong}: whether each part is
 * right, and whether anything that it names is false. `disturbed` counts the planted frames with no right answer.
 */
export function mark(printed, session, explanation) {
  const origin = session.markers.find(({ text }) => text === 'first frame').t;
  const planted = readFrames(printed).filter(({ plant }) => plant !== 'none');
  const marked = planted.flatMap((frame) => {
    const right = rightAnswer(frame);
    if (!right) return [];
    const middle = origin + frame.start + frame.ms / 2;
    const got = explanation.slow.find(({ start, end }) => start < middle && middle < end) ?? { cause: 'unknown' };
    const by = got.by?.name ?? undefined;
    const parts = {
      cause: right.causes.includes(got.cause),
      function: !right.in || got.function === right.in,
      culprit: by === right.by && (!right.worker || got.by.function === right.worker),
    };
    const misnames = (by && by !== right.by) || (right.in && got.function && !got.stack.includes(right.in));
    const wrong = got.cause !== 'unknown' && (!parts.cause || Boolean(misnames));
    return [{ plant: frame.plant, got, ...parts, all: Object.values(parts).every(Boolean), wrong }];
  });
  return { marked, disturbed: planted.length - marked.length };
}

/** Gives null where this user may not be real-time. */
async function startNeighbour(file, folder) {
  const neighbour = start(file, ['neighbour', folder]);
  await until(() => neighbour.output.stdout.includes('ready') || neighbour.child.exitCode !== null);
  return neighbour.child.exitCode === null ? neighbour : null;
}

/**
 * Records the program with --explain and marks the explanation. Also gives `db`, `explanation`, and `ask(...words)`,
 * which runs hwscope as the same user. The plant `neighbour` is dropped where it cannot be had.
 */
export async function recordPlanted({ plants, frames, seed = 1, asUser = false, args = [] }) {
  const folder = scratch();
  chmodSync(folder, 0o777);
  const [hwscope, planted] = [binary, program('planted')].map((file, at) => {
    const copy = join(folder, ['hwscope', 'planted'][at]);
    copyFileSync(file, copy);
    return copy;
  });
  const neighbour = plants.includes('neighbour') ? await startNeighbour(planted, folder) : null;
  const wanted = plants.filter((plant) => plant !== 'neighbour' || neighbour).join();
  const db = join(folder, 'sessions.db');
  const user = asUser && process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  async function ask(command, ...words) {
    const options = { ...user, cwd: folder, env: { XDG_DATA_HOME: folder } };
    const { code, stdout, stderr } = await start(hwscope, [command, '--db', db, ...words], options).done;
    assert.equal(code, 0, stderr);
    return stdout;
  }
  // Where this user may, the recording goes before the machine's other work, which would take over many frames.
  const priority = getPriority();
  if (process.getuid() === 0) setPriority(-20);
  const recording = ask('record', '--explain', ...args, '--', planted, String(frames), String(seed), wanted, folder);
  setPriority(priority);
  const printed = await recording;
  await neighbour?.done;
  const { session } = JSON.parse(await ask('show', 'latest', '--json'));
  const explanation = JSON.parse(await ask('explain', 'latest', '--json'));
  return { ...mark(printed, session, explanation), printed, session, explanation, db, ask };
}
