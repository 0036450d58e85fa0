// What the shim costs a frame, and its frame times beside MangoHud's log of the same run.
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
const config = `autostart_log=1,log_interval=0,log_duration=2,output_folder=${logs}`;
await hwscopeJson(['record', '--db', db, '-e', 'frame.count', '--', 'mangohud', '--dlsym', ...glmark2('build:duration=5')], { env: { ...env, MANGOHUD_CONFIG: config } });
display.child.kill();
const log = readFileSync(join(logs, readdirSync(logs).find((name) => !name.includes('summary'))), 'utf8').trim().split('\n');
const heading = log.findIndex((line) => line.startsWith('fps,'));
const theirs = log.slice(heading + 1).map((line) => 1000 / Number(line.split(',')[0]));
const { frames } = JSON.parse(await output(binary, ['export', '1', '--db', db, '--format', 'json']));
const ours = frames.map(({ start: from, end }) => end - from);

// MangoHud logs a stretch of the run: find it.
const distance = (first, count) => theirs.slice(0, count).reduce((sum, ms, at) => sum + Math.abs(ms - ours[first + at]), 0);
const firsts = Array.from({ length: ours.length - theirs.length }, (_, first) => [first, distance(first, 300)]);
const [first] = firsts.reduce((best, one) => (one[1] < best[1] ? one : best));
report("A frame's time, from MangoHud's of the same frame", {
  value: 1000 * median(theirs.map((ms, at) => Math.abs(ms - ours[first + at]))),
  unit: 'µs',
  detail: `the median over ${theirs.length} frames of ${digits(1000 * median(theirs))} µs`,
});
