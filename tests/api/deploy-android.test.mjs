// deploy/android's messages and its steps that only Android has, with a stand-in for adb.
// tests/device/adb.test.mjs runs it with the real one.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, hwscopeJson, scratch, sourceFolder, start, until } from '../support/hwscope.mjs';
import { send } from '../support/wire.mjs';

const FREE_PORT = ['--', '--listen', '127.0.0.1:0'];

/** A phone, and a copy of the script beside a stand-in for deploy/build. */
function newPhone(t, properties = {}) {
  const folder = scratch();
  const write = (name, text, mode) => writeFileSync(join(folder, name), text, { mode });
  for (const name of ['tmp', 'deploy', 'home']) mkdirSync(join(folder, name));
  const files = { forwards: '', 'ro.product.cpu.abi': 'arm64-v8a\n', 'security.perf_harden': '1\n', perf_event_paranoid: '3\n', 'sys.usb.config': 'adb\n', 'usb-functions': '\n', ...properties };
  for (const [name, text] of Object.entries(files)) write(name, text);
  copyFileSync(join(sourceFolder, 'deploy/android'), join(folder, 'deploy/android'));
  write('deploy/build', `#!/bin/sh\nmkdir -p "$PHONE/build/$1" && ln -sf '${binary}' "$PHONE/build/$1/"\n`, 0o755);

  const PATH = `${join(sourceFolder, 'tests/api/stand-in-adb')}:${process.env.PATH}`;
  const deploy = (args, env) =>
    start(join(folder, 'deploy/android'), args, {
      cwd: join(folder, 'home'),
      env: { PATH, PHONE: folder, DEVICES: 'A1\\tdevice\\r\\n', ANDROID_SERIAL: '', ...env },
    }).done;
  async function succeeds(args, env) {
    const { code, stdout, stderr } = await deploy(args, env);
    assert.equal(code, 0, stderr);
    return { line: stdout.trim(), stderr };
  }
  t.after(() => deploy(['stop']));
  return { folder, deploy, succeeds, read: (name) => readFileSync(join(folder, name), 'utf8').trim() };
}

test('no device, several, and one that is not ready each get their cause and remedy', async (t) => {
  const { deploy, read } = newPhone(t);
  for (const [DEVICES, args, message] of [
    ['', [], /no device is connected[^]*USB debugging/],
    ['A1\\tdevice\\r\\nB2\\tdevice\\r\\n', [], /several devices are connected: A1 B2[^]*-s SERIAL/],
    ['A1\\tdevice\\r\\n', ['-s', 'B2'], /no device B2[^]*A1/],
    ['A1\\tunauthorized\\r\\n', [], /not authorised[^]*Allow USB debugging/],
    ['A1\\toffline\\r\\n', ['pull'], /A1 is offline/],
    ['A1\\tno permissions (user in plugdev group)\\r\\n', [], /may not open A1[^]*udev/],
  ]) {
    const { code, stderr } = await deploy(args, { DEVICES });
    assert.match(stderr, message);
    assert.equal(code, 1);
  }
  assert.doesNotMatch(read('adb.log'), /push|shell/);
  for (const args of [['--prot', '1'], ['--port', 'http'], ['-s'], ['restart'], ['stop', 'now']])
    assert.equal((await deploy(args)).code, 2, args.join(' '));
});

test('it builds for the ABI, lowers perf_harden, reconnects, and undoes it all on stop', async (t) => {
  const { folder, succeeds, read } = newPhone(t, { 'ro.product.cpu.abi': 'armeabi-v7a\r\n' });
  const two = { DEVICES: 'B2\\tunauthorized\\r\\nA1\\tdevice\\r\\n' };
  const { line: url } = await succeeds(['-s', 'A1', ...FREE_PORT], two);
  assert.deepEqual(readdirSync(join(folder, 'build')), ['armv7']);
  assert.equal(read('security.perf_harden'), '0');
  assert.equal(statSync(join(folder, 'tmp/hwscope-data')).mode & 0o777, 0o700);
  assert.equal((await send(`${url}api/v1/sessions`, { method: 'POST' })).status, 201);

  writeFileSync(join(folder, 'forwards'), '');
  assert.equal((await succeeds(FREE_PORT, { ...two, ANDROID_SERIAL: 'A1' })).line, url);
  assert.equal(read('adb.log').match(/ push /g).length, 1);
  assert.equal((await send(`${url}api/v1/sessions/latest`)).json.state, 'recording');

  await succeeds(['stop']);
  assert.deepEqual([read('security.perf_harden'), read('forwards')], ['1', '']);
  const { sessions } = await hwscopeJson(['sessions', '--db', join(folder, 'tmp/hwscope-data/sessions.db')]);
  assert.equal(sessions[0].state, 'complete');
});

test('stop leaves alone a perf_harden that it did not lower, and a process that is not the server', async (t) => {
  const { folder, succeeds, read } = newPhone(t, { 'security.perf_harden': '0\n' });
  await succeeds(FREE_PORT);
  await succeeds(['stop']);
  const bystander = start('sleep', ['600']);
  t.after(() => bystander.child.kill());
  writeFileSync(join(folder, 'tmp/hwscope-data/server'), `${bystander.child.pid} 1\n`);
  assert.match((await succeeds(['stop'])).stderr, /No server/);
  assert.deepEqual([read('security.perf_harden'), bystander.child.signalCode], ['0', null]);
});

test('perf_harden is left alone where it gates nothing', async (t) => {
  const { succeeds, read } = newPhone(t, { perf_event_paranoid: '-1\n' });
  assert.doesNotMatch((await succeeds(FREE_PORT)).stderr, /perf_harden|Warning|has ended/);
  assert.equal(read('security.perf_harden'), '1');
});

test('it says which USB modes would end the server and what to choose, and when one has', async (t) => {
  const { folder, succeeds, read } = newPhone(t);
  for (const [file, text, warning] of [
    ['sys.usb.config', 'mtp,adb\r\n', /mode mtp, in which pulling the cable[^]*No data transfer/],
    ['usb-functions', 'rndis\n', /mode rndis, in which pulling the cable/],
    ['usb-default', 'MTP', /default mode is mtp[^]*No data transfer.*Default USB configuration/],
    ['usb-default', '[\\n ADB\\n PTP\\n ]', /default mode is ptp/],
  ]) {
    writeFileSync(join(folder, file), text);
    const { stderr } = await succeeds(FREE_PORT);
    assert.match(stderr, warning);
    assert.equal(stderr.match(/Warning/g).length, 1);
    writeFileSync(join(folder, file), '');
  }
  const pid = Number.parseInt(read('tmp/hwscope-data/server'));
  process.kill(pid, 'SIGKILL');
  await until(async () => /started before has ended/.test((await succeeds(FREE_PORT)).stderr));
});

test('a failed start says why and restores perf_harden, and options reach the device as typed', async (t) => {
  const { deploy, read } = newPhone(t);
  const { code, stderr } = await deploy(['--', '--listen', "it's $HOME; a"]);
  assert.match(stderr, /"it's \$HOME; a"[^]*did not start on A1/);
  assert.deepEqual([code, read('security.perf_harden')], [1, '1']);
  assert.match((await deploy(['--port=1', ...FREE_PORT])).stderr, /port 1 of this machine is taken/);
  assert.match((await newPhone(t, { 'ro.product.cpu.abi': 'mips\n' }).deploy(FREE_PORT)).stderr, /"mips"[^]*--binary/);
});

test('--on-phone hands the browser a code, and no command line or output holds the token', async (t) => {
  const { deploy, succeeds, read } = newPhone(t);
  const { line: url, stderr } = await succeeds(['--on-phone', ...FREE_PORT]);
  const [, page, code] = read('intent').match(/^start -a android.intent.action.VIEW -d (\S+)#code=(\w+)$/);
  assert.equal(page, `${url}phone/`);
  const { token } = (await send(`${url}api/v1/token`, { method: 'POST', body: JSON.stringify({ code }) })).json;
  assert.equal(token.length, 32);
  assert.ok(![read('adb.log'), read('tmp/hwscope-data/server'), url, stderr].join().includes(token));
  const noBrowser = await deploy(['--on-phone', ...FREE_PORT], { AM_SAYS: 'Error: unable to resolve Intent' });
  assert.match(noBrowser.stderr, /did not open the page/);
});

test('pull brings home a recording in progress, overwrites nothing and leaves nothing behind', async (t) => {
  const { folder, deploy, succeeds } = newPhone(t);
  assert.match((await deploy(['pull'])).stderr, /has no sessions/);
  const { line: url } = await succeeds(FREE_PORT);
  await send(`${url}api/v1/sessions`, { method: 'POST' });
  await until(async () => (await send(`${url}api/v1/sessions/latest`)).json.samples > 0);
  const { line: name } = await succeeds(['pull']);
  assert.deepEqual(readdirSync(join(folder, 'home')), [name]);
  assert.equal(statSync(join(folder, 'home', name)).mode & 0o777, 0o600);
  assert.ok((await hwscopeJson(['sessions', '--db', join(folder, 'home', name)])).sessions[0].samples > 0);
  assert.match((await deploy(['pull', name])).stderr, /exists already/);
  assert.doesNotMatch(readdirSync(join(folder, 'tmp/hwscope-data')).join(), /copy/);
});
