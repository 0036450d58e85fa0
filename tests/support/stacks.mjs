// Sessions whose every call stack a test decides.
import assert from 'node:assert/strict';
import { newStore, program, start } from './hwscope.mjs';

/**
 * A sample is [at, tid, 'main;draw', weight], by default of 1 ms, and a wait [[from, to], tid, 'main;lock'].
 * `more` is the event that weights count, or `-N` for random samples of N stacks. Gives the store's path.
 */
export async function storeStacks(seconds, samples, more, db = newStore()) {
  const { child, done } = start(program('store_stacks'), [db, String(seconds), ...(more ? [more] : [])]);
  const lines = samples.map(([when, tid, stack, weight]) => {
    const [from, to] = Array.isArray(when) ? when : [when, when];
    return `${from} ${to} ${tid} ${weight ?? (to - from || 1) * 1e6} ${stack}\n`;
  });
  child.stdin.end(lines.join(''));
  const { code, stderr } = await done;
  assert.equal(code, 0, stderr);
  return db;
}
