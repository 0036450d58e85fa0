// What programs/switching.c prints, and what a session's threads must agree with.
import assert from 'node:assert/strict';

/** The kernel's account of each thread, by name, in ms. */
export function accountsOf(output) {
  const rows = [...output.matchAll(/^([a-z]+) (\d+) (\d+) (\d+) (\d+) (\d+)$/gm)];
  return Object.fromEntries(
    rows.map(([, name, tid, running, runnable, life, switches]) => [
      name,
      { tid: Number(tid), running: running / 1e6, runnable: runnable / 1e6, life: life / 1e6, switches: Number(switches) },
    ]),
  );
}

export const lifeOf = (thread) => thread.running_ms + thread.runnable_ms + thread.blocked_ms;

/** `spareMs` is for what lies outside the thread's own last look, and for time that a hypervisor took. */
export function assertAgreement(summary, accounts, spareMs) {
  assert.equal(Object.keys(accounts).length, 5);
  assert.equal(summary.session.lost.switches, 0);
  for (const [name, account] of Object.entries(accounts)) {
    const thread = summary.threads.find(({ tid }) => tid === account.tid);
    const both = JSON.stringify({ thread, account });
    assert.equal(thread.name, name);
    assert.ok(Math.abs(thread.running_ms - account.running) <= 0.02 * account.running + spareMs, both);
    assert.ok(Math.abs(thread.runnable_ms - account.runnable) <= 0.1 * account.runnable + spareMs, both);
    assert.ok(Math.abs(lifeOf(thread) - account.life) <= 0.01 * account.life + spareMs, both);
  }
}
