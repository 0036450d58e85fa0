// What the shim costs a frame, and its frame times beside MangoHud's log of the same run.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../inject/compile.mjs';
import { binary, hwscopeJson, newStore, scratch, start, until } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';
import { alternate, digits, median, report } from './measure.mjs';

const linked = await compile('linked', 'linked', [await compile('driver', 'libdriver.so', ['-shared'])]);
const bare = await alternate({
  alone: async () => Number(await output(linked, ['20000'])),
  traced: async () => Number(await output(binary, ['stat', '-e', 'frame.count', '--', linked, '20000'])),
});
report('The shim, for each present of a driver that does nothing', { ...bare.estimate(({ alone, traced }) => (traced - alone) / 1000), unit: 'µs', atMost: 1 });

const display = start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset']);
await until(() => display.output.stdout.includes('\n'));
const env = { DISPLAY: `:${display.output.stdout.trim()}` };
const glmark2 = (scene) => ['glmark2', '-s', '64x64', '-b', scene];

/** The usual frame, in µs, as the shim sees it. */
async function usualFrame(wrapper, config) {
  const command = [...wrapper, ...glmark2('clear:nframes=2000')];
  const { frames } = await hwscopeJson(['record', '--db', newStore(), '-e', 'frame.count', '--', ...command], { env: { ...env, MANGOHUD_CONFIG: config } });
  return 1000 * frames.p50;
}
const frame = await alternate({ plain: () => usualFrame([]), mango: () => usualFrame(['mangohud', '--dlsym'], 'no_display') });
report('MangoHud with no display, for each present of glmark2', { ...frame.estimate(({ plain, mango }) => mango - plain), unit: 'µs', detail: `${digits(frame.plain)} µs a frame without it` });

const logs = scratch();
const db = newStore();
const config = `autostart_log=1,log_interval=0,log_duration=3,output_folder=${logs}`;
await hwscopeJson(['record', '--db', db, '-e', 'frame.count', '--', 'mangohud', '--dlsym', ...glmark2('build:duration=7')], { env: { ...env, MANGOHUD_CONFIG: config } });
display.child.kill();
const log = readFileSync(join(logs, readdirSync(logs).find((name) => !name.includes('summary'))), 'utf8').trim().split('\n');
const heading = log.findIndex((line) => line.startsWith('fps,'));
const theirs = log.slice(heading + 1).map((line) => 1000 / Number(line.split(',')[0]));
const { frames } = JSON.parse(await output(binary, ['export', '1', '--db', db, '--format', 'json']));
const ours = frames.map(({ start: from, end }) => end - from);

assert.ok(theirs.length > 100 && ours.length > theirs.length, `MangoHud logged ${theirs.length} of ${ours.length} frames`);

// MangoHud logs a stretch of the run, and reads its clock a little later within each swap than the shim does. So the stretch
// is where each of its times, with one offset for all, lies between the shim's for that swap and for the next.
const stamps = log.slice(heading + 1).map((line) => Number(line.split(',').at(-1)) / 1e6);
const misfit = (first) =>
  Math.max(...stamps.map((ms, at) => frames[first + at].end - ms)) - Math.min(...stamps.map((ms, at) => frames[first + at + 1].end - ms));
const firsts = Array.from({ length: ours.length - theirs.length }, (_, first) => [first, misfit(first)]);
const [first, worst] = firsts.reduce((best, one) => (one[1] < best[1] ? one : best));
report("How far any of MangoHud's presents lies outside the shim's same frame", { value: Math.max(0, 1000 * worst), unit: 'µs' });
const same = ours.slice(first, first + theirs.length);
const total = (times) => times.reduce((sum, ms) => sum + ms, 0);
report("The mean frame time, from MangoHud's of the same frames", {
  value: 100 * Math.abs(total(same) / total(theirs) - 1),
  unit: '%',
  atMost: 1,
  detail: `${theirs.length} frames; medians ${digits(median(same))} and ${digits(median(theirs))} ms, longest ${digits(Math.max(...same))} and ${digits(Math.max(...theirs))} ms`,
});
report("A single frame's time, from MangoHud's", {
  value: 1000 * median(theirs.map((ms, at) => Math.abs(ms - same[at]))),
  unit: 'µs',
  detail: 'the median',
});
