// Scheduling on a real arm64 kernel, whose clock follows its instructions, so that the bounds can be tight.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, test } from 'node:test';

import { sourceFolder } from '../support/hwscope.mjs';
import { accountsOf, assertAgreement } from '../support/schedule.mjs';
import { arm64Binary, arm64Program, runInGuest } from './guest.mjs';

const record = (db, command) => `hwscope record --json --db /tmp/${db}/db --explain -e app.cpu_time -- ${command}`;
const cpu1 = (state) => `echo ${state} >/sys/devices/system/cpu/cpu1/online`;

let guest;
before(async () => {
  const files = {
    '/bin/hwscope': arm64Binary,
    '/bin/switching': arm64Program(join(sourceFolder, 'tests/programs/switching.c'), '-D_GNU_SOURCE', '-pthread'),
  };
  const commands = {
    root: `${cpu1(0)}; ${record('root', 'switching 60')}`,
    user: `sysctl -qw kernel.perf_event_paranoid=2; su user -c "${record('user', 'switching 60')}"`,
    hotplug: record('root', `sh -c '${cpu1(1)}; sleep 0.2; taskset 2 switching 20'`),
  };
  guest = await runInGuest(commands, { files, icount: true });
});

for (const user of ['root', 'user'])
  test(`${user}'s threads agree with the kernel's account`, () => {
    assertAgreement(guest[user].json, accountsOf(guest[user].stderr), 8);
    assert.equal(guest[user].json.threads.find(({ name }) => name === 'sleeper').estimated, user === 'user');
  });

test('a CPU that comes online is watched, after a gap that is counted', () => {
  const { session, threads } = guest.hotplug.json;
  assert.ok(session.lost.switches > 0);
  assert.ok(threads.find(({ name }) => name === 'spinner').running_ms > 9.5);
});
