// The static binaries: small, fit for any page size, and at work on a real kernel with 16 KB pages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { seriesOf, sourceFolder } from '../support/hwscope.mjs';
import { runInGuest } from './guest.mjs';

const targets = ['arm64', 'armv7'];
const binaryOf = (target) => join(sourceFolder, 'build', target, 'hwscope');
const otherThan = (target) => targets.find((other) => other !== target);
const record = (target) => `${target} record --json --db /tmp/${target}.db --simulate-gpu G710 -- sleep 1`;
const serve = (target) => `url=$(${target} serve --db /tmp/${otherThan(target)}.db --detach --listen 0 | head -1)
  wget -qO- \${url}api/v1/sessions/latest/summary`;
const steps = [record, serve].flatMap((step) => targets.map((target) => [`${step.name} ${target}`, step(target)]));
const fast = 'arm64 record --json --db /tmp/fast.db -a -e page-faults,cycles --interval 1ms --duration 500ms';
const results = await runInGuest({ ...Object.fromEntries(steps), fast }, {
  largePages: true,
  icount: true,
  files: Object.fromEntries(targets.map((target) => [`/bin/${target}`, binaryOf(target)])),
});

for (const target of targets) {
  test(`${target} is at most 3 MB, needs no loader, and aligns its segments for 16 KB pages`, () => {
    assert.ok(statSync(binaryOf(target)).size <= 3e6);
    const headers = execFileSync('readelf', ['--program-headers', '--wide', binaryOf(target)], { encoding: 'utf8' });
    assert.doesNotMatch(headers, /INTERP|DYNAMIC/);
    assert.ok(Math.min(...headers.match(/(?<=^ +LOAD .* )0x\w+$/gm).map(Number)) >= 16384);
  });

  test(`${target} records, and the other serves the same figures`, () => {
    const recorded = results[`record ${target}`].json;
    assert.ok(seriesOf(recorded, 'cpu.cycles').total > 0 && seriesOf(recorded, 'gpu.util').mean > 0);
    const served = results[`serve ${otherThan(target)}`].json;
    assert.deepEqual(served.series, recorded.series);
  });
}

test('on Linux 6.12 too, the kernel keeps timing samples after an idle CPU gets a new timer', () => {
  const { conditions, samples } = results.fast.json.session;
  assert.equal(conditions.cpu_timing, 'kernel');
  assert.ok(samples > 450, `${samples} of 500 samples`);
});
