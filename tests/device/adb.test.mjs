// The user's path, with the real adb here and the real adbd in the guest. That adbd gives anybody a root shell,
// so this file runs itself again in a network namespace of its own, which holds QEMU and adb.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { hwscopeJson, scratch, seriesOf, sourceFolder, start, until } from '../support/hwscope.mjs';
import { openLive } from '../support/wire.mjs';
import { arm64Binary, debianPackages, kernelFolder, startGuest } from './guest.mjs';

const ADBD_PORT = 16555;
const SERIAL = `127.0.0.1:${ADBD_PORT}`;
const adbdFolder = debianPackages('guest-adbd', 'backports', 'adbd');

if (process.argv[2] !== 'isolated') {
  kernelFolder();
  const unshare = (...command) =>
    spawnSync('unshare', [process.getuid() === 0 ? '-n' : '-rn', ...command], { stdio: 'inherit' }).status ?? 1;
  if (unshare('true') !== 0) {
    console.log('Skipped: this user may not make a network namespace.');
    process.exit(77);
  }
  process.exit(unshare(process.execPath, process.argv[1], 'isolated'));
}
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const home = scratch();
const env = { HOME: home, TMPDIR: home, ADB_MDNS: '0', ANDROID_ADB_SERVER_PORT: '15037', ANDROID_SERIAL: SERIAL };

async function run(file, ...args) {
  const { code, stdout, stderr } = await start(file, args, { env, cwd: home }).done;
  assert.equal(code, 0, `${file} ${args.join(' ')}: ${stdout}${stderr}`);
  return stdout.trim();
}

const deploy = (...args) => run(join(sourceFolder, 'deploy/android'), '--binary', arm64Binary, ...args);
const curl = async (...args) => JSON.parse(await run('curl', '-q', '-fsS', '--noproxy', '*', ...args));

const plugIn = () =>
  until(async () => {
    await start('adb', ['connect', SERIAL], { env }).done;
    return (await run('adb', 'devices')).includes(`${SERIAL}\tdevice`);
  }, 'adb to connect');

test('a recording outlives a pulled cable, and opens on the host', async (t) => {
  const guest = startGuest({
    script: 'mkdir -p /data/local/tmp; LD_LIBRARY_PATH=/usr/lib/aarch64-linux-gnu/android /usr/lib/android-sdk/*/adbd',
    files: {},
    folders: [adbdFolder],
    forward: { [ADBD_PORT]: 5555 },
  });
  const adbServer = start('adb', ['server', 'nodaemon'], { env });
  t.after(() => [guest, adbServer].forEach(({ child }) => child.kill('SIGKILL')));
  await until(() => guest.output.stdout.includes('5555'), 'adbd');
  await plugIn();

  const url = await deploy();
  assert.equal(url, 'http://127.0.0.1:8080/');
  const latest = () => curl(`${url}api/v1/sessions/latest`);
  assert.equal((await curl(`${url}api/v1/device`)).architecture, 'aarch64');
  assert.match(await run('curl', '-q', '-fsS', '--noproxy', '*', '--compressed', url), /<title>hwscope/);
  await curl(`${url}api/v1/sessions`, '-d', '{"name": "cable", "counters": ["cpu.cycles", "sys.mem_used"]}');
  const live = await openLive(url.slice(0, -1));
  await live.next('batch', ({ series }) => series.some(({ name, value }) => name === 'cpu.cycles' && value[0] > 0));

  await run('adb', 'disconnect', SERIAL);
  await live.closed;
  const seen = live.messages.at(-1).samples;
  await assert.rejects(latest());
  await plugIn();
  assert.equal(await deploy(), url);
  const resumed = await until(async () => {
    const session = await latest();
    return session.samples > seen + 10 && session;
  });
  assert.deepEqual([resumed.id, resumed.state], [1, 'recording']);

  const db = join(home, await deploy('pull'));
  assert.equal(await run('sqlite3', db, 'PRAGMA integrity_check'), 'ok');
  const summary = await hwscopeJson(['show', '1', '--db', db]);
  assert.deepEqual([summary.session.name, summary.session.device.architecture], ['cable', 'aarch64']);
  assert.ok(summary.session.samples >= resumed.samples);
  assert.ok(seriesOf(summary, 'cpu.cycles').total > 0);

  await deploy('stop');
  assert.equal(await run('adb', 'forward', '--list'), '');
  const { sessions } = await hwscopeJson(['sessions', '--db', join(home, await deploy('pull', 'stopped.db'))]);
  assert.equal(sessions[0].state, 'complete');
});
