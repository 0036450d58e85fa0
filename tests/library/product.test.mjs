import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, buildFolder, hwscopeJson, scratch } from '../support/hwscope.mjs';
import { build, only, run, sampler } from './build.mjs';

const quick = { CMAKE_BUILD_TYPE: 'None', CMAKE_C_FLAGS: '-Werror=implicit-function-declaration' };
const examples = join(sampler, 'examples');

// Installed in one place and used from another.
const prefix = join(scratch(), 'moved');
const built = build(sampler, { ...quick, CMAKE_INSTALL_LIBDIR: 'lib', HWSCOPE_OPENCL_HEADERS: 'OFF' });
run('cmake', ['--install', built, '--prefix', `${prefix}-first`]);
renameSync(`${prefix}-first`, prefix);
const pkgConfig = (...args) =>
  run('pkg-config', [...args, 'hwscope'], { PKG_CONFIG_PATH: join(prefix, 'lib/pkgconfig') }).trim();

test('the examples build through find_package, and run', async () => {
  const folder = build(examples, { CMAKE_PREFIX_PATH: prefix, CMAKE_C_FLAGS: '-Wall -Wextra -Werror' });
  assert.match(run(join(folder, 'list_counters'), ['G720']), /^0x[0-9a-f]{8} gpu\.MaliFragOverdraw$/m);
  assert.match(run(join(folder, 'describe_device')), /^cluster 0/);
  assert.match(run(join(folder, 'measure_code'), ['wall.time']), /^wall\.time: [1-9]\d+$/m);
  const gpu = spawnSync(join(folder, 'sample_gpu'), { encoding: 'utf8' });
  assert.match(gpu.status === 0 ? gpu.stdout : gpu.stderr, gpu.status === 0 ? /frame 4/ : /GPU|Mali/);
  const { spans } = await hwscopeJson(['stat', '--', join(folder, 'annotate')]);
  assert.deepEqual(spans.find(({ name }) => name === 'inference').counts, [10]);
});

test('the header is strict C99 and C++ without exceptions, linked through pkg-config', () => {
  assert.ok(run(binary, ['--version']).includes(pkgConfig('--modversion')));
  const flags = ['-Wall', '-Wextra', '-pedantic-errors', '-Werror', ...pkgConfig('--cflags', '--libs').split(' ')];
  const source = join(scratch(), 'user.c');
  writeFileSync(
    source,
    `#include <hwscope/hwscope.h>
     int main(void) {
       hws_context *context;
       if (hws_context_open(NULL, &context, NULL) != HWS_OK) return 1;
       hws_context_close(context);
       return hws_counter_id("cpu.cycles") == 0xdfd6d6c6u ? 0 : 1;
     }\n`,
  );
  for (const [compiler, ...language] of [
    ['cc', '-std=c99'],
    ['c++', '-std=c++11', '-fno-exceptions', '-fno-rtti'],
  ]) {
    run(compiler, [...language, source, ...flags, '-o', `${source}.out`]);
    run(`${source}.out`);
  }
});

test('the library has no writable globals, and neither prints nor exits', () => {
  const library = join(prefix, 'lib/libhwscope.a');
  const objects = run('objdump', ['--syms', library]).split('\n');
  assert.ok(objects.some((line) => line.endsWith(' hws_sampler_open')));
  assert.deepEqual(
    objects.filter((line) => /\s(\.t?bss|\.t?data(?!\.rel\.ro)|\*COM\*)\S*\t/.test(line)),
    [],
  );
  const forbidden = /\b(__)?(v?d?printf|puts|putchar|perror|stdout|stderr|exit|abort|assert_fail|setenv|signal)(_chk)?$/gm;
  assert.equal(run('nm', ['--undefined-only', library]).match(forbidden), null);
});

test("the library's errors name no flag of the command line", () => {
  const help = ['record', 'serve'].map((command) => run(binary, [command, '--help'])).join('');
  const flags = [...new Set(help.match(/--[a-z][a-z-]+/g))];
  assert.ok(flags.includes('--app'));
  const texts = run('strings', [join(buildFolder, 'sampler/libhwscope.a')]).split('\n');
  const sentences = texts.filter((text) => /[a-z] [a-z]+ /.test(text) && !/simpleperf|^GNU C|clang/.test(text));
  assert.ok(sentences.some((text) => text.includes('as the target')));
  assert.deepEqual(
    sentences.filter((text) => flags.some((flag) => text.includes(flag))),
    [],
  );
});

// As another project's subdirectory. The build above has every part, and the one below has none.
for (const parts of [['CPU'], ['GPU'], ['CPU', 'NAMES'], ['GPU', 'NAMES'], ['CPU', 'GPU'], ['SYSTEM', 'ANDROID']])
  test(`add_subdirectory works with only ${parts.join(' and ')}`, () => {
    const project = scratch();
    writeFileSync(
      join(project, 'CMakeLists.txt'),
      `cmake_minimum_required(VERSION 3.18)
       project(user C)
       add_subdirectory(${sampler} hwscope)
       add_executable(user ${examples}/list_counters.c)
       target_link_libraries(user hwscope::hwscope)\n`,
    );
    const folder = build(project, { ...quick, ...only(...parts), HWSCOPE_OPENCL_HEADERS: 'OFF' });
    const listed = run(join(folder, 'user'), parts.includes('GPU') ? ['G57'] : []);
    assert.match(listed, / wall\.time$/m);
    assert.equal(listed.includes(' gpu.Mali'), parts.includes('GPU'));
    assert.equal(listed.includes(' sys.'), parts.includes('SYSTEM'));
    assert.equal(run('nm', [join(folder, 'user')]).includes('hws_cpu_source'), parts.includes('CPU'));
  });

// What links alone also links with any others.
for (const part of ['GPU', 'ANDROID', 'ANNOTATE', 'STACKS', 'SCHED'])
  test(`the part ${part} needs no other`, () => {
    const folder = build(sampler, { ...quick, ...only(part), BUILD_SHARED_LIBS: true });
    assert.doesNotMatch(run('nm', ['--undefined-only', join(folder, 'libhwscope.so')]), /hws_/);
  });

test('the shared library works through an FFI', { skip: spawnSync('python3', ['-V']).error && 'no python3' }, () => {
  const folder = build(sampler, { ...quick, ...only(), BUILD_SHARED_LIBS: true });
  assert.match(run('python3', [join(examples, 'measure.py'), join(folder, 'libhwscope.so')]), /^wall\.time: [1-9]/);
});
