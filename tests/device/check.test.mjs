// `hwscope check` on a real arm64 kernel with two kinds of PMU. Its bundle is replayed by this machine's build.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';

import { byName, countsTimes, failures, replay, withFiles } from '../support/bundles.mjs';
import { runInGuest } from './guest.mjs';

const HARDWARE = ['instructions@cluster0', 'instructions@cluster1', 'cycles@cluster0', 'cycles@cluster1'];
const offline = (...cpus) => cpus.map((cpu) => `echo 0 >/sys/devices/system/cpu/cpu${cpu}/online`).join('; ');

let guest;
let bundle;
before(async () => {
  const commands = {
    root: `hostname bench-seven; ${offline(1, 3)}; hwscope check --json --simulate-gpu G52 --bundle /tmp/check.json`,
    bundle: 'cat /tmp/check.json',
    replayed: 'hwscope check --json --replay /tmp/check.json',
    user: `${offline(2)}; su user -c "hwscope check --json"`,
  };
  guest = await runInGuest(commands, { icount: true, twoClusters: true });
  bundle = guest.bundle.json;
});

test('known work is counted rightly on each cluster', () => {
  const checks = byName(guest.root.json);
  for (const name of ['page_faults', 'context_switches', 'cpu_time', 'task_clock', 'gpu.counters', ...HARDWARE])
    assert.equal(checks[name].result, 'pass', JSON.stringify(checks[name]));
  assert.ok(Math.abs(parseFloat(checks['cycles@cluster1'].got) - 1000) < 20, "QEMU's cores run at 1 GHz");
});

test('what a user may not count, and a cluster that is offline, are skipped with the remedy', () => {
  const checks = byName(guest.user.json);
  assert.equal(checks.cpu_time.result, 'pass');
  assert.match(checks['instructions@cluster0'].remedy, /perf_event_paranoid/);
  assert.match(checks['instructions@cluster1'].remedy, /bring one online/);
});

test('the bundle has no host name, and gives the same report there and here', async () => {
  assert.doesNotMatch(guest.bundle.stdout, /bench-seven/);
  assert.deepEqual(guest.replayed.json, guest.root.json);
  assert.deepEqual(await replay(bundle), guest.root.json);
});

test('a PMU that counts 3% too much or too little fails the instructions', async () => {
  for (const factor of [1.03, 0.97])
    assert.deepEqual(failures(await replay(bundle, /^read event (?!1:)/, countsTimes(factor))), [
      'instructions@cluster0',
      'instructions@cluster1',
    ]);
});

test('cycles fail where cpufreq gives another clock', async () => {
  const clock = (cpu) => `/sys/devices/system/cpu/cpu${cpu}/cpufreq/scaling_cur_freq`;
  const report = await replay(withFiles(bundle, { [clock(0)]: '1000000', [clock(2)]: '2000000' }));
  assert.match(byName(report)['cycles@cluster0'].expected, /by cpufreq/);
  assert.deepEqual(failures(report), ['cycles@cluster1']);
});
