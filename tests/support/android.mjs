// A stand-in phone for the real binary: Android's tools on PATH (programs/android_tools.c), and a real process.
import { chmodSync, copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { program, scratch, start, until } from './hwscope.mjs';

export const PACKAGE = 'com.example.game';
const FOR_EVER = 2n ** 62n;

/** Starts programs/game.c under the name `argv0`, and waits until it is ready. Other options are spawn()'s. */
export async function startGame({ file = program('game'), threads = 0, argv0 = PACKAGE, ...options } = {}) {
  const { child, output, done } = start(file, [String(threads)], { argv0, ...options });
  await until(() => output.stdout.includes('ready'), 'the game');
  return {
    pid: child.pid,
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

/**
 * Pass `env` to hwscope. The scene is {version, mode, appType, thermalStatus}, as programs/android_tools.c reads
 * it. Other users may use the folder, so that the tools can run as Android's.
 */
export function standInPhone(initial = {}) {
  const folder = scratch();
  const scene = { version: 14, mode: 'normal', appType: 'release', thermalStatus: 0 };
  const runs = [];
  mkdirSync(join(folder, 'bin'));
  copyFileSync(program('android_tools'), join(folder, 'tools'));
  for (const tool of ['dumpsys', 'getprop', 'run-as', 'simpleperf']) symlinkSync('../tools', join(folder, 'bin', tool));
  writeFileSync(join(folder, 'calls'), '');
  chmodSync(join(folder, 'calls'), 0o666);
  for (const name of ['', 'bin', 'tools']) chmodSync(join(folder, name), 0o755);

  function set(changes) {
    Object.assign(scene, changes);
    const lines = [Object.values(scene), ...runs].map((fields) => `${fields.join(' ')}\n`);
    writeFileSync(join(folder, 'next'), lines.join(''));
    chmodSync(join(folder, 'next'), 0o644);
    renameSync(join(folder, 'next'), join(folder, 'scene'));
  }

  /** From now on the app draws at `fps`, after `pauseMs` without a frame. 0 is a still screen. */
  function draw(fps, { layer = runs.at(-1)?.[0] ?? 100, pauseMs = 0 } = {}) {
    const now = process.hrtime.bigint();
    if (runs.at(-1)?.[2] === FOR_EVER) runs.at(-1)[2] = now;
    if (fps > 0) runs.push([layer, now + BigInt(pauseMs * 1e6), FOR_EVER, fps]);
    set({});
  }

  /** Every run of a tool so far, as its list of arguments. */
  const calls = () =>
    readFileSync(join(folder, 'calls'), 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t'));

  set(initial);
  const env = { STAND_IN: folder, PATH: `${join(folder, 'bin')}${delimiter}${process.env.PATH}` };
  return { folder, env, set, draw, calls };
}
