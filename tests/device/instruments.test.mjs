// What needs a PMU, on a real arm64 kernel: stat's PMU instrument, and the library around a piece of code.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { seriesOf, sourceFolder } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';
import { arm64Binary, arm64Program, runInGuest } from './guest.mjs';

const sampler = join(sourceFolder, 'sampler');
const parts = ['core', 'os', 'proc', 'perf', 'cpu'].map((part) => join(sampler, part));
const sources = (await output('find', [...parts, '-name', '*.c'])).split('\n');
const flags = ['-O0', '-ffunction-sections', '-Wl,--gc-sections', '-D_GNU_SOURCE', '-DHWS_WITH_CPU', `-I${sampler}`, `-I${sampler}/include`];
const example = arm64Program(join(sampler, 'examples/measure_code.c'), ...flags, ...sources);

const { code, stat } = await runInGuest(
  { code: 'measure_code', stat: 'hwscope stat --json -r 2 --instruments pmu_cycle_counter_m -- measure_code wall.time' },
  { icount: true, files: { '/bin/hwscope': arm64Binary, '/bin/measure_code': example } },
);

// The example's loop runs ten million times, with some eight instructions in each.
const isTheLoop = (count) => count > 5e7 && count < 1.2e8;

test("the library counts the calling thread's instructions around a piece of code", () => {
  assert.ok(isTheLoop(Number(code.stdout.match(/^cpu\.instructions: (\d+)$/m)?.[1])), code.stdout + code.stderr);
  assert.match(code.stdout, /^cpu\.ipc: (1|0\.99\d*|1\.00\d*)$/m);
});

test('the PMU instrument gives the cycles and instructions of each run', () => {
  assert.equal(stat.json.series.length, 2, stat.stderr);
  for (const name of ['cpu.cycles', 'cpu.instructions'])
    assert.deepEqual(seriesOf(stat.json, name).values.map(isTheLoop), [true, true]);
});
