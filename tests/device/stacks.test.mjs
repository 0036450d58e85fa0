// Call stacks on a real arm64 kernel, of 64-bit and 32-bit programs.
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';

import { seriesOf } from '../support/hwscope.mjs';
import { assertSplit, buildCallers, weightOf } from '../support/callers.mjs';
import { arm64Binary, runInGuest } from './guest.mjs';

const arm64 = (name, ...flags) => buildCallers(name, { compiler: 'aarch64-linux-gnu-gcc', flags });
const files = {
  '/bin/hwscope': arm64Binary,
  '/bin/signed': arm64('signed', '-mbranch-protection=standard'),
  '/bin/static': arm64('static', '-static', '-DSTATIC'),
  '/bin/thumb': buildCallers('thumb', { compiler: 'arm-linux-gnueabihf-gcc', flags: ['-static', '-DSTATIC', '-funwind-tables'] }),
  '/lib/ld-linux-aarch64.so.1': '/usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1',
  '/lib/libc.so.6': '/usr/aarch64-linux-gnu/lib/libc.so.6',
};

const profile = (command, options = '-g', reading = '') =>
  `hwscope record -e task-clock ${options} -o /dev/null -- ${command} && hwscope profile latest --json ${reading}`;

describe('stacks in the arm64 guest', () => {
  let guest;
  before(async () => {
    const commands = {
      // An emulated interrupt is so slow that the kernel would lower the rate.
      features: 'sysctl -qw kernel.perf_cpu_time_max_percent=0; grep -m1 Features /proc/cpuinfo',
      signed: profile('signed split 300'),
      summary: 'hwscope show latest --json',
      signal: profile('signed signal 300'),
      thread: profile('static thread 300'),
      thumb: profile('thumb split 300'),
      waits: profile('signed nap 100', '--explain', '--kind wait'),
      user: `sysctl -qw kernel.perf_event_paranoid=2; su user -c "export XDG_DATA_HOME=/tmp/user; ${profile('signed split 300')}"`,
    };
    guest = await runInGuest(commands, { files, icount: true, signsPointers: true });
  });

  for (const [name, path] of [
    ['signed', ['main']],
    ['signal', ['[signal]', 'in_handler']],
    ['thread', ['in_thread']],
    ['thumb', ['main']],
    ['user', ['main']],
  ])
    test(`${name}: callers have their shares, and stacks reach their root`, () => {
      assertSplit(guest[name].json, path, 14);
      assert.ok(guest[name].json.cut_short < 0.05, `${guest[name].json.cut_short}`);
    });

  test('return addresses are signed there, and the samples of cycles add up to the CPU time', () => {
    assert.match(guest.features.stdout, /paca/);
    assert.match(guest.summary.stdout, /"stack_event":\s*"cpu.cycles"/);
    const clockMs = seriesOf(guest.summary.json, 'cpu.task-clock').total / 1e6;
    assert.ok(Math.abs(guest.signed.json.total_ms / clockMs - 1) < 0.1, `${guest.signed.json.total_ms} of ${clockMs}`);
    assert.ok(weightOf(guest.signed.json, 'leaf') > 0.75 * clockMs);
  });

  test('a wait has its stack', () => assert.ok(weightOf(guest.waits.json, 'main', 'nap', 'usleep') >= 99));
});
