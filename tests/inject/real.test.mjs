// Unmodified programs on Mesa's software drivers.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, scratch, seriesOf, start, until } from '../support/hwscope.mjs';
import { has } from './compile.mjs';

if (!['Xvfb', 'weston', 'glmark2', 'glmark2-es2-wayland', 'vkcube'].every(has)) {
  console.log('Skipped: this needs xvfb, weston, glmark2, vulkan-tools and mesa-vulkan-drivers.');
  process.exit(77);
}

const gl = (program) => [program, '-s', '64x64', '-b', 'build:nframes=20', '-b', 'clear:nframes=10'];
const vulkan = (program) => [program, '--c', '30', '--width', '64', '--height', '64'];

async function assertFrames(commands, env) {
  for (const command of commands) {
    const { code, stdout, stderr } = await start(binary, ['stat', '--json', '-e', 'frame.count', '--', ...command], { env }).done;
    assert.equal(code, 0, stderr);
    const document = JSON.parse(stdout);
    assert.deepEqual([seriesOf(document, 'frame.count').values, document.messages], [[30], []], command[0]);
  }
}

test('GLX, EGL and Vulkan under X11', async (t) => {
  const { child, output, done } = start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset']);
  t.after(() => child.kill() && done);
  await until(() => output.stdout.includes('\n'));
  await assertFrames([gl('glmark2'), gl('glmark2-es2'), vulkan('vkcube')], { DISPLAY: `:${output.stdout.trim()}` });
});

test('EGL and Vulkan under Wayland', async (t) => {
  const env = { XDG_RUNTIME_DIR: scratch(), WAYLAND_DISPLAY: 'test' };
  const { child, done } = start('weston', ['--backend=headless-backend.so', '--socket=test', '--no-config', '--use-pixman'], { env: { XDG_RUNTIME_DIR: env.XDG_RUNTIME_DIR } });
  t.after(() => child.kill() && done);
  await until(() => existsSync(join(env.XDG_RUNTIME_DIR, 'test')));
  await assertFrames([gl('glmark2-wayland'), gl('glmark2-es2-wayland'), vulkan('vkcube-wayland')], env);
});
