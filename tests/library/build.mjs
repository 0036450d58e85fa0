// Building libhwscope as its users do: from a copy of sampler/ alone, outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { scratch, sourceFolder } from '../support/hwscope.mjs';

export const sampler = join(scratch(), 'sampler');
cpSync(join(sourceFolder, 'sampler'), sampler, { recursive: true });

/** Gives the output of a program that must succeed. */
export const run = (file, args = [], env = {}) =>
  execFileSync(file, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28, env: { ...process.env, ...env } });

/** Configures and builds in a new folder, and gives it. */
export function build(source, settings) {
  const folder = scratch();
  run('cmake', ['-S', source, '-B', folder, ...Object.entries(settings).map(([name, value]) => `-D${name}=${value}`)]);
  run('cmake', ['--build', folder, '--parallel', String(availableParallelism())]);
  return folder;
}

/** The settings that keep only these parts. */
export function only(...parts) {
  const all = ['CPU', 'GPU', 'SYSTEM', 'ANDROID', 'ANNOTATE', 'STACKS', 'SCHED', 'NAMES'];
  return Object.fromEntries(all.map((part) => [`HWSCOPE_${part}`, parts.includes(part)]));
}
