// hwscope as users get it: from a package, and from a clone with nothing beside it.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { buildFolder, scratch, sourceFolder, start, until } from '../support/hwscope.mjs';

const ordinaryUser = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

async function run(file, args, options) {
  const { code, stdout, stderr } = await start(file, args, options).done;
  assert.equal(code, 0, `${file}: ${stdout}${stderr}`);
  return stdout;
}

function openFolder() {
  const folder = scratch();
  chmodSync(folder, 0o777);
  return folder;
}

async function recordsAndServes(program) {
  const home = openFolder();
  const options = { ...ordinaryUser, cwd: home, env: { HOME: home, XDG_DATA_HOME: '' } };
  await run(program, ['record', '--name', 'installed', '--duration', '300ms'], options);
  assert.ok(existsSync(join(home, '.local/share/hwscope/sessions.db')));

  const server = start(program, ['serve', '--listen', '127.0.0.1:0'], options);
  const url = await until(() => server.output.stdout.match(/^(http\S+)\n/)?.[1]);
  assert.match(await (await fetch(url)).text(), /<title>/);
  assert.match(await (await fetch(`${url}vendor/chart.js`)).text(), /Chart\.js v4/);
  const { session, series } = await (await fetch(`${url}api/v1/sessions/latest/summary`)).json();
  assert.equal(session.name, 'installed');
  assert.ok(series.find(({ name }) => name === 'sys.mem_used').mean > 0);
  server.child.kill();
  assert.equal((await server.done).code, 0);
}

test('the .deb and the tarball hold the program and its files, and an ordinary user can run it', async () => {
  const folder = openFolder();
  await run('cpack', ['--config', join(buildFolder, 'CPackConfig.cmake'), '-B', folder]);
  const packed = (ending) => readdirSync(folder).find((name) => name.endsWith(ending));
  const [deb, tarball] = ['.deb', '.tar.gz'].map((ending) => join(folder, packed(ending)));
  assert.match(await run('dpkg-deb', ['--field', deb, 'Depends']), /libcivetweb.*libcjson.*libsqlite3/);
  await run('dpkg-deb', ['--extract', deb, join(folder, 'root')]);
  const inTarball = await run('tar', ['tf', tarball]);
  for (const path of [
    'bin/hwscope',
    'lib/systemd/system/hwscope.service',
    'share/bash-completion/completions/hwscope',
    'share/doc/hwscope/NOTICE',
    'share/doc/hwscope/docs/api.md',
    'share/man/man1/hwscope.1',
  ]) {
    assert.ok(existsSync(join(folder, 'root/usr', path)), path);
    assert.ok(inTarball.includes(`/${path}\n`), path);
  }
  await recordsAndServes(join(folder, 'root/usr/bin/hwscope'));
});

const skip = !existsSync(join(sourceFolder, '.git')) && 'this is not a git checkout';
test('a clone builds with plain CMake and installs', { skip }, async () => {
  const cwd = openFolder();
  await run('git', ['clone', '--quiet', '--depth', '1', pathToFileURL(sourceFolder).href, 'clone'], { cwd });
  await run('cmake', ['-S', 'clone', '-B', 'build', '-DHWSCOPE_TESTS=OFF', '-DCMAKE_BUILD_TYPE=None'], { cwd });
  await run('cmake', ['--build', 'build', '--parallel', '2'], { cwd });
  await run('cmake', ['--install', 'build', '--prefix', join(cwd, 'prefix')], { cwd });
  await run('rm', ['-rf', 'clone', 'build'], { cwd });
  await recordsAndServes(join(cwd, 'prefix/bin/hwscope'));
});
