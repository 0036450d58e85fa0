// Hardware counters on a real arm64 kernel. QEMU counts instructions exactly, and the loop's length is known.
// It has one count for all CPUs, though, so what others run meanwhile is counted too: the strict tests put them offline.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';

import { seriesOf, sourceFolder } from '../support/hwscope.mjs';
import { arm64Binary, arm64Program, runInGuest } from './guest.mjs';

const LOOP = 100e6;
const files = {
  '/bin/hwscope': arm64Binary,
  '/bin/loop': arm64Program(join(sourceFolder, 'tests/device/loop.S'), '-nostdlib'),
};

// Twelve spellings of one event, so that each is a counter of its own with a known count.
const TWELVE = Array.from({ length: 12 }, (_, zeros) => `r${'0'.repeat(zeros)}8:u`);
const record = (options) => `hwscope record --json ${options}`;
const setOnline = (state, ...cpus) => cpus.map((cpu) => `echo ${state} >/sys/devices/system/cpu/cpu${cpu}/online`).join('; ');

function assertTotal(result, name, expected, share) {
  const { total } = seriesOf(result.json, `cpu.${name}`);
  assert.ok(Math.abs(total - expected) <= expected * share, `${name} is ${total}, not ${expected}`);
}

function assertMultiplexed(result) {
  for (const name of TWELVE) {
    assertTotal(result, name, LOOP, 0.01);
    const { coverage } = seriesOf(result.json, `cpu.${name}`);
    assert.ok(coverage > 0.3 && coverage < 0.7, `${name} ran for ${coverage}`);
  }
}

/** Runs the loop on CPU 1 before it goes offline and after it returns, then asks for the time between. */
const hotplug = (interval) => `${record(`-a --per-cpu -I ${interval} -e instructions:u,page-faults`)} -- sh -c '
  taskset 2 loop; ${setOnline(0, 1)}; sleep 1; ${setOnline(1, 1)}; sleep 0.3; taskset 2 loop'`;
const WHILE_OFFLINE = 'hwscope show latest --json --from 600ms --to 900ms';

describe('one PMU', () => {
  let guest;
  before(async () => {
    const commands = {
      kernelTimed: `taskset 1 ${record('-a --per-cpu -I 1ms -e instructions:u,cpu-clock')} -- sh -c "sleep 1.5; taskset 2 loop"`,
      hotplug: `taskset 1 ${hotplug('50ms')}`,
      offline: WHILE_OFFLINE,
      hotplugTimed: `taskset 1 ${hotplug('1ms')}`,
      offlineTimed: WHILE_OFFLINE,
      alone: `${setOnline(0, 1)}; ${record('-e instructions:u,cycles:u,ipc -- loop')}`,
      multiplexed: record(`-e ${TWELVE} -- loop`),
      tracepoint: `mount -t tracefs none /sys/kernel/tracing; ${record('-e syscalls:sys_enter_sched_setaffinity -- loop move')}`,
      // The guest's time follows its instructions, so the host's load cannot trip this limit.
      refused: 'su user -c "timeout -s KILL 3 hwscope record --db /tmp/user/db -e instructions -- loop"',
      overview: `su user -c "${record('--db /tmp/user/db -d 1s')}"`,
      userMode: `sysctl -qw kernel.perf_event_paranoid=2; su user -c "${record('--db /tmp/user/db -e instructions -- loop')}"`,
    };
    guest = await runInGuest(commands, { files, icount: true });
  });

  test('a loop counts its instructions to within 0.1%', () => {
    assertTotal(guest.alone, 'instructions:u', LOOP, 0.001);
    assert.equal(seriesOf(guest.alone.json, 'cpu.instructions:u').coverage, 1);
    assert.ok(Math.abs(seriesOf(guest.alone.json, 'cpu.ipc').mean - 1) < 0.001);
  });

  test('twelve multiplexed events are each within 1%', () => assertMultiplexed(guest.multiplexed));

  test('samples that the kernel times keep to their interval, and an idle CPU is not throttled', () => {
    const { json } = guest.kernelTimed;
    assert.match(guest.kernelTimed.stdout, /"cpu_timing":\s*"kernel"/);
    assert.ok(json.session.lost_samples < json.session.samples / 200);
    assertTotal(guest.kernelTimed, 'cpu-clock@cpu1', json.session.duration_ms * 1e6, 0.002);
    assertTotal(guest.kernelTimed, 'instructions:u@cpu1', LOOP, 0.03);
    assert.equal(seriesOf(json, 'cpu.instructions:u@cpu1').p50, 0);
    assert.ok(seriesOf(json, 'cpu.instructions:u@cpu1').max < 1.01e9, 'no sample holds more than its own interval');
  });

  for (const timed of ['', 'Timed'])
    test(`an offline CPU is a gap, and counts again when it returns${timed && ', timed by the kernel'}`, () => {
      assertTotal(guest[`hotplug${timed}`], 'instructions:u@cpu1', 2 * LOOP, 0.03);
      const offline = guest[`offline${timed}`].json;
      assert.equal(seriesOf(offline, 'cpu.instructions:u@cpu1').total, null);
      assert.notEqual(seriesOf(offline, 'cpu.instructions:u@cpu0').total, null);
    });

  test('a tracepoint is counted', () => assertTotal(guest.tracepoint, 'syscalls:sys_enter_sched_setaffinity', 4, 0));

  test('an ordinary user gets the remedy at once, and still gets charts from /proc', () => {
    assert.equal(guest.refused.code, 3);
    assert.match(guest.refused.stderr, /not permitted.*sudo sysctl kernel.perf_event_paranoid=2/s);
    assert.match(guest.overview.stdout, /sudo sysctl kernel.perf_event_paranoid=0/);
    assert.ok(seriesOf(guest.overview.json, 'sys.mem_used').mean > 0);
    assert.notEqual(seriesOf(guest.overview.json, 'sys.cpu_util').mean, null);
  });

  test('after that remedy, user mode is counted and labelled', () => {
    assertTotal(guest.userMode, 'instructions', LOOP, 0.001);
    assert.match(guest.userMode.stdout, /in user mode only/);
  });
});

describe('two kinds of PMU', () => {
  let guest;
  before(async () => {
    const commands = {
      system: `taskset 1 ${record('-a -I 1ms -e instructions:u -- taskset 4 loop')}`,
      moving: `${setOnline(0, 1, 3)}; ${record('-e instructions:u -- loop move')}`,
      perCpu: record('-e instructions:u --per-cpu -- loop move'),
      multiplexed: record(`-e ${TWELVE} -- loop move`),
      cgroup: `mount -t cgroup2 none /sys/fs/cgroup; cd /sys/fs/cgroup; echo +pids >cgroup.subtree_control; mkdir a
        (sleep 0.1; echo 0 >a/cgroup.procs; exec loop move) & ${record('--cgroup a -d 400ms -e instructions:u')}`,
      little: `${setOnline(0, 2)}; ${record('-e instructions:u -- loop')}`,
      big: `${setOnline(1, 3)}; ${setOnline(0, 0)}; ${record('-e instructions:u -- loop')}`,
    };
    guest = await runInGuest(commands, { files, icount: true, twoClusters: true });
  });

  test('a task pinned to either cluster is counted there, and not scaled', () => {
    for (const [cluster, result] of [guest.little, guest.big].entries()) {
      assertTotal(result, 'instructions:u', LOOP, 0.001);
      assertTotal(result, `instructions:u@cluster${cluster}`, LOOP, 0.001);
      assertTotal(result, `instructions:u@cluster${1 - cluster}`, 0, 0);
      assert.equal(seriesOf(result.json, 'cpu.instructions:u').coverage, 1);
    }
  });

  test('a task that moves between them is counted on both', () => {
    for (const result of [guest.moving, guest.perCpu, guest.cgroup]) {
      assertTotal(result, 'instructions:u', LOOP, 0.005);
      assertTotal(result, 'instructions:u@cluster0', LOOP / 2, 0.01);
      assertTotal(result, 'instructions:u@cluster1', LOOP / 2, 0.01);
      assert.equal(seriesOf(result.json, 'cpu.instructions:u').coverage, 1);
    }
    assertTotal(guest.perCpu, 'instructions:u@cpu2', LOOP / 2, 0.01);
  });

  test('and is scaled rightly when multiplexed too', () => assertMultiplexed(guest.multiplexed));

  test('the whole system is split by cluster', () => assertTotal(guest.system, 'instructions:u@cluster1', LOOP, 0.03));
});
