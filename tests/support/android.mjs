// A stand-in phone for the real binary: Android's tools on PATH (programs/android_*.c), and a real process.
import { chmodSync, copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { program, scratch, start, until } from './hwscope.mjs';

export const PACKAGE = 'com.example.game';

let games = 0;
/** A name for a process of that package which no other test has, since tests run side by side. */
export const newName = () => `${PACKAGE}:test${process.pid}_${games++}`;
const FOR_EVER = 2n ** 62n;

/** Starts programs/game.c under the name `argv0`, and waits until it is ready. Other options are spawn()'s. */
export async function startGame({ file = program('game'), threads = 0, argv0 = newName(), ...options } = {}) {
  const { child, output, done } = start(file, [String(threads)], { argv0, ...options });
  await until(() => output.stdout.includes('ready'), 'the game');
  return {
    pid: child.pid,
    name: argv0,
    /** Uses CPU time and touches pages, on its Render thread. */
    work(ms, pages = 0) {
      const before = output.stdout.length;
      child.stdin.write(`${ms} ${pages}\n`);
      return until(() => output.stdout.length > before, 'the work');
    },
    exit() {
      child.stdin.end();
      return done;
    },
  };
}

const SCENE = {
  version: 14,
  mode: 'normal', // Or hang, garbage, no-latency, or no-layers as on Android 14 QPR2.
  draws: 'surface', // Or window.
  hz: 120,
  appType: 'release', // Or profileable or debuggable.
  userModeOnly: 0, // Whether the kernel's events are closed to simpleperf.
  thermalStatus: 0,
  plugged: 1,
  current: -850000,
  tellsCurrent: 0, // Whether `dumpsys battery get` does.
  traced: 1, // Whether perfetto's service runs.
  rails: 0,
  gpuWork: 0, // 1 + the app's user id, if the driver reports its work.
  game: 0, // The threads that the scheduler's trace and simpleperf's stacks are of.
  loader: 0,
  rival: 0,
  overflows: 0, // Whether that trace loses events.
};

const TOOLS = {
  android_dumpsys: ['dumpsys'],
  android_perfetto: ['perfetto'],
  android_tools: ['getprop', 'run-as', 'simpleperf', 'simpleperf_app_runner'],
};

/** Pass `env` to hwscope. Other users may use the folder, so that the tools can run as Android's. */
export function standInPhone(initial = {}) {
  const folder = scratch();
  const scene = { ...SCENE };
  const runs = [];
  for (const name of ['bin', 'tmp']) mkdirSync(join(folder, name));
  for (const [file, tools] of Object.entries(TOOLS)) {
    copyFileSync(program(file), join(folder, file));
    chmodSync(join(folder, file), 0o755);
    for (const tool of tools) symlinkSync(`../${file}`, join(folder, 'bin', tool));
  }
  writeFileSync(join(folder, 'calls'), '');
  chmodSync(join(folder, 'calls'), 0o666);
  for (const name of ['', 'bin']) chmodSync(join(folder, name), 0o755);
  chmodSync(join(folder, 'tmp'), 0o777);

  function set(changes) {
    Object.assign(scene, changes);
    const lines = [...Object.entries(scene), ...runs.map((run) => ['run', ...run])].map((fields) => `${fields.join(' ')}\n`);
    writeFileSync(join(folder, 'next'), lines.join(''));
    chmodSync(join(folder, 'next'), 0o644);
    renameSync(join(folder, 'next'), join(folder, 'scene'));
  }

  /** From now on the app draws at `fps`, after `pauseMs` without a frame. 0 is a still screen. */
  function draw(fps, { layer = runs.at(-1)?.[0] ?? 100, pauseMs = 0 } = {}) {
    // The tools wait meanwhile, or they could show a frame that is then taken back.
    set({ changing: 1 });
    const now = process.hrtime.bigint();
    if (runs.at(-1)?.[2] === FOR_EVER) runs.at(-1)[2] = now;
    if (fps > 0) runs.push([layer, now + BigInt(pauseMs * 1e6), FOR_EVER, fps]);
    set({ changing: 0 });
  }

  /** Every run of a tool so far, as its list of arguments. */
  const calls = () =>
    readFileSync(join(folder, 'calls'), 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t'));

  set(initial);
  const PATH = `${join(folder, 'bin')}${delimiter}${process.env.PATH}`;
  const env = { STAND_IN: folder, TMPDIR: join(folder, 'tmp'), PATH };
  return { folder, env, set, draw, calls };
}
