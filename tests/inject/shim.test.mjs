// The shim in programs of every sort, on a stand-in driver.
import assert from 'node:assert/strict';
import { chmodSync, chownSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, buildFolder, hwscope, newStore, scratch, seriesOf, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';
import { compile, has } from './compile.mjs';

const sampler = join(sourceFolder, 'sampler');
const driver = await compile('driver', 'libdriver.so', ['-shared']);
const [linked, opener, annotating] = await Promise.all([
  compile('linked', 'linked', [driver]),
  compile('opener', 'opener', ['-pthread', '-ldl']),
  compile('opener', `drawer${process.pid}`, ['-DANNOTATES', `-I${sampler}`, `-I${sampler}/include`, '-pthread', '-ldl',
    ...['annotate/annotator.c', 'annotate/writer.c'].map((file) => join(sampler, file))]),
]);

/** The command must succeed. */
async function measure(command, { counters = 'frame.count', input, ...options } = {}) {
  const { child, done } = start(binary, ['record', '--json', '--db', newStore(), '-e', counters, '--', ...command], options);
  child.stdin.end(input);
  const { code, stdout, stderr } = await done;
  assert.equal(code, 0, stderr);
  const summary = JSON.parse(stdout);
  const said = stderr.split('\n').filter((line) => !line.startsWith('Recording'));
  return { ...summary, count: summary.frames?.count ?? null, said: said.join('\n').trim(), notes: summary.session.messages };
}

test('it needs no library, and its segments suit 16 kB pages', async () => {
  const shim = await output('readelf', ['-Wdl', '--dyn-syms', join(buildFolder, 'sampler/inject/libhwscope-shim.so')]);
  assert.doesNotMatch(shim, /NEEDED|TEXTREL| TLS | RWE /);
  assert.deepEqual([...shim.matchAll(/(\w+) +DEFAULT +UND (\w+)/g)].map(([, bind, name]) => `${bind} ${name}`).sort(), ['WEAK _r_debug', 'WEAK dl_iterate_phdr', 'WEAK environ']);
  assert.deepEqual(new Set([...shim.matchAll(/^ +LOAD .* (\w+)$/gm)].map(([, alignment]) => alignment)), new Set(['0x10000']));
});

test("its declarations are Khronos'", { skip: !existsSync('/usr/include/vulkan/vk_layer.h') }, () => compile('abi', 'abi.o', ['-c', `-I${sampler}`]));

test('presents count once each, however the program finds its driver', async () => {
  const plugIn = await compile('linked', 'libplug-in.so', ['-shared', '-Wl,--hash-style=sysv', await compile('driver', 'libold.so', ['-shared', '-Wl,--hash-style=sysv'])]);
  const scenes = ['plain', 'damage', 'threads', 'reloads', 'new-windows'];
  for (const command of [[linked], [opener, 'plug-in', plugIn], ...scenes.map((scene) => [opener, scene, driver])]) {
    const { count, notes } = await measure(command);
    assert.deepEqual([count, notes], [20, []], command.join(' '));
  }
});

test('a frame has the thread that presented it, and the time between its presents', async () => {
  const db = newStore();
  const { stderr } = await hwscope(['record', '--db', db, '-e', 'frame.count', '--', 'sh', '-c', `echo pid $$ >&2; exec ${linked}`]);
  const summary = JSON.parse((await hwscope(['show', '1', '--json', '--db', db])).stdout);
  assert.ok(summary.frames.max > 0 && summary.frames.max < summary.session.duration_ms);
  const { summary: hex } = JSON.parse(await output('sqlite3', ['-json', db, 'SELECT hex(summary) AS summary FROM record_nodes LIMIT 1']))[0];
  // The fifth varint of a summary is the thread of its longest frame.
  const [, , , , thread] = hex.match(/(?:[89A-F].)*[0-7]./g).map((bytes) => bytes.match(/../g).reduceRight((sum, byte) => sum * 128 + (parseInt(byte, 16) & 127), 0) / 2);
  assert.equal(thread, Number(stderr.match(/pid (\d+)/)[1]));
});

test("several windows give one's frames, and a program's own frames win", async () => {
  const windows = await measure([opener, 'three-windows', driver]);
  assert.equal(windows.count, 20);
  assert.match(windows.notes[0].message, /several windows/);
  assert.equal((await measure([annotating, '', driver], { input: 'annotated\n' })).count, 10);
});

test('nothing is injected unless it is asked for, and a nested hwscope takes over', async () => {
  const plain = await measure(['sh', '-c', `${linked} && echo "[$LD_PRELOAD$OPENCL_LAYERS]"`], { counters: 'overview', env: { LD_PRELOAD: '' } });
  assert.deepEqual([plain.count, plain.said], [null, '20\n[]']);
  const nested = await measure([binary, 'stat', '--json', '-e', 'frame.count', '--', linked]);
  assert.deepEqual(seriesOf(JSON.parse(nested.said.slice(nested.said.indexOf('{'))), 'frame.count').values, [20]);
});

test('other preloads, sanitizers, musl and children without descriptors go on working', async () => {
  const overlay = await compile('overlay', 'liboverlay.so', ['-shared', '-ldl']);
  const beside = await measure(['sh', '-c', `LD_PRELOAD="$LD_PRELOAD:${overlay}" exec ${linked} 20`]);
  assert.equal(beside.count, 20);
  assert.match(beside.said, /overlay saw 21/);
  const commands = [
    [await compile('linked', 'sanitized', ['-fsanitize=address', driver])],
    ['python3', '-c', `import subprocess; subprocess.run(['${linked}'], check=True)`],
    ['sh', '-c', `${opener} plain ${driver}`],
  ];
  if (has('musl-gcc')) commands.push([await compile('opener', 'musl', [], 'musl-gcc'), 'plain', await compile('driver', 'libmusl.so', ['-shared'], 'musl-gcc')]);
  for (const command of commands) {
    const { count, said } = await measure(command);
    assert.deepEqual([count, said.replace('20', '')], [20, ''], command.join(' '));
  }
  const twice = await measure(['sh', '-c', `${linked}; sleep 0.2; ${linked}`]);
  assert.deepEqual([twice.count, twice.frames.histogram.reduce((sum, { count }) => sum + count, 0)], [40, 38]);
});

test('a static or set-user-ID program gives null with the reason', async () => {
  const programs = [await compile('linked', 'static', ['-static', join(sourceFolder, 'tests/inject/driver.c')])];
  if (process.getuid() === 0 && !/NoNewPrivs:\s+1/.test(readFileSync('/proc/self/status', 'utf8'))) {
    programs.push(await compile('linked', 'setuid', [driver]));
    chownSync(programs[1], 65534, 65534);
    chmodSync(programs[1], 0o4755);
  }
  for (const program of programs) {
    const { count, notes, said } = await measure([program]);
    assert.deepEqual([count, said], [null, '20']);
    assert.match(notes[0].hint, /the command is statically linked, set-user-ID/);
  }
});

test('a child of another architecture or user is spared the shim, and keeps the other preloads', async () => {
  // The kernel refuses this 32-bit RISC-V head, so execvp() has the shell run the rest.
  const foreign = join(scratch(), 'foreign');
  writeFileSync(foreign, Buffer.from(`\x7fELF\x01\x01\x01${'#'.repeat(11)}\xf3#\necho "[$LD_PRELOAD]"\n`, 'latin1'), { mode: 0o755 });
  const { said } = await measure(['env', foreign], { env: { LD_PRELOAD: '' } });
  assert.match(said, /\[\]$/);
  if (process.getuid() !== 0) return;
  const other = await measure(['sh', '-c', `LD_PRELOAD="$LD_PRELOAD:libm.so.6" setpriv --reuid=65534 printenv LD_PRELOAD`], { env: { LD_PRELOAD: '' } });
  assert.equal(other.said, 'libm.so.6');
});

const leftovers = (line) => line.trim().split(' ').map((setting) => setting.split(':')[0]).filter(existsSync);

test('nothing is left behind, even when hwscope is killed and the program goes on', async () => {
  const tell = 'echo "$XDG_DATA_DIRS $HWSCOPE_SHIM"';
  const { said } = await measure(['sh', '-c', tell]);
  assert.match(said, /hwscope-.* \/proc\//);
  assert.deepEqual(leftovers(said), []);

  const go = join(scratch(), 'go');
  const killed = start(binary, ['stat', '-e', 'frame.count', '--', 'sh', '-c', `${tell}; until [ -e ${go} ]; do sleep 0.05; done; ${linked}`]);
  await until(() => killed.output.stdout.includes('\n'));
  const paths = killed.output.stdout;
  assert.equal(leftovers(paths).length, 2);
  killed.child.kill('SIGKILL');
  await until(() => killed.child.signalCode);
  writeFileSync(go, '');
  const { stdout, stderr } = await killed.done;
  assert.deepEqual([stdout, stderr], [`${paths}20\n`, '']);
  await until(() => leftovers(paths).length === 0);
});

function runDrawer() {
  const { child, output: printed, done } = start(binary, ['run', '--', annotating, '', driver]);
  let drawn = 0;
  async function draw() {
    child.stdin.write('presents\n');
    drawn++;
    await until(() => printed.stdout.split('drawn').length > drawn);
  }
  return { pid: child.pid, draw, end: () => child.stdin.end() && done };
}

test('later recordings of a program that `run` started each get what it does meanwhile', async (t) => {
  const drawer = runDrawer();
  await drawer.draw();
  const servers = [await serve(), await serve()];
  for (const server of servers) t.after(server.stop);
  const record = (server) => server.api('POST', '/sessions', { counters: ['overview'], target: { pid: drawer.pid } });
  await record(servers[0]);
  await drawer.draw();
  await record(servers[1]);
  await drawer.draw();
  const totals = [];
  for (const server of servers) {
    await server.api('POST', '/sessions/1/stop');
    const summary = await server.api('GET', '/sessions/1/summary');
    const { events } = await server.api('GET', '/sessions/1/events');
    totals.push([events.length, seriesOf(summary, 'prog.calls').total, summary.session.lost_events]);
    // The frames that the start and the stop cut count only if they are pauses.
    assert.ok([-1, 0, 1].includes(summary.frames.count - 2 * events.length), `${summary.frames.count} frames`);
  }
  assert.deepEqual(totals, [[20, 60, 0], [10, 30, 0]]);

  if (process.getuid() === 0) {
    const folder = scratch();
    chmodSync(folder, 0o777);
    copyFileSync(binary, join(folder, 'hwscope'));
    const asked = ['record', '--db', join(folder, 'db'), '-p', String(drawer.pid), '-e', 'frame.count', '--duration', '100ms'];
    assert.equal((await start(join(folder, 'hwscope'), asked, { uid: 65534, gid: 65534 }).done).code, 3);
  }
  const kept = readFileSync(`/proc/${drawer.pid}/environ`, 'utf8').match(/(?<=\0(XDG_DATA_DIRS|HWSCOPE_CHANNEL)=)[^\0]+/g).join(' ');
  assert.equal(leftovers(kept).length, 2);
  assert.equal((await drawer.end()).code, 0);
  await until(() => leftovers(kept).length === 0);
});

test('a server that waits for an app gets all of each run of it', async (t) => {
  const server = await serve();
  t.after(server.stop);
  await server.api('POST', '/sessions', { counters: ['frame.count'], target: { app: `drawer${process.pid}` } });
  const summary = () => server.api('GET', '/sessions/1/summary');
  for (const runs of [1, 2]) {
    const drawer = runDrawer();
    await drawer.draw();
    await until(async () => (await summary()).frames?.count === 20 * runs);
    await drawer.end();
  }
  await server.api('POST', '/sessions/1/stop');
  const whole = await summary();
  assert.deepEqual([whole.frames.count, whole.spans[0].count, seriesOf(whole, 'prog.calls').total], [40, 20, 60]);
  assert.equal((await hwscope(['run', '--', 'no-such-program'])).code, 127);
});
