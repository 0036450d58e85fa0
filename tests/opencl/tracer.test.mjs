import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, buildFolder, hwscope, hwscopeJson, newStore, scratch, seriesOf, sourceFolder, start } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';

process.env.POCL_CACHE_DIR = scratch();
const knownWork = join(buildFolder, 'tests/opencl/known_work');
const alone = spawnSync(knownWork, { encoding: 'utf8' });
if (alone.error || alone.status === 77) {
  console.log('Skipped: this needs opencl-c-headers, ocl-icd-opencl-dev and pocl-opencl-icd.');
  process.exit(77);
}

const valuesOf = (document) => Object.fromEntries(document.series.map(({ name, values }) => [name, values[0]]));

/** The same program, but it finds each function as Compute Library does. */
async function buildByDlopen() {
  const source = join(sourceFolder, 'tests/opencl/known_work.c');
  const code = readFileSync(source, 'utf8');
  const names = new Set(code.match(/\bcl[A-Z]\w+/g));
  const macros = [...names].map((name) => `#define ${name} ((__typeof__(${name}) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "${name}"))`);
  const file = join(scratch(), 'by_dlopen');
  writeFileSync(`${file}.c`, code.replace(/#include <CL.*\n/, (line) => `${line}#include <dlfcn.h>\n${macros.join('\n')}\n`));
  await output('cc', [`${file}.c`, '-o', file, '-ldl']);
  return file;
}
const byDlopen = await buildByDlopen();

for (const [route, command] of Object.entries({
  'as a layer and preloaded': [knownWork],
  'as a layer': ['env', '-u', 'LD_PRELOAD', knownWork],
  preloaded: ['env', '-u', 'OPENCL_LAYERS', knownWork],
  'by dlopen, with layers': [byDlopen],
  'by dlopen, without layers': ['env', '-u', 'OPENCL_LAYERS', byDlopen],
}))
  test(`${route}, the tracer counts known work once and the program sees no change`, async () => {
    const { code, stdout, stderr } = await hwscope(['stat', '--json', '-e', 'cl.all', '--', ...command]);
    assert.equal(code, 0, stderr);
    assert.match(alone.stdout, /result 96/);
    assert.equal(stderr, alone.stdout);
    const document = JSON.parse(stdout);
    const values = valuesOf(document);
    const expected = { kernels: 5, buffers: 3, images: 1, svm_blocks: 1, bytes_peak: 21992, bytes_leaked: 2000 };
    for (const [name, value] of Object.entries({ ...expected, bytes_allocated: 23992 }))
      assert.equal(values[`cl.${name}`], value, name);
    assert.deepEqual(
      document.kernels.map(({ name, counts }) => [name, counts[0]]),
      [
        ['twice GWS[1024] LWS[64]', 3],
        ['twice GWS[32,32]', 2],
      ],
    );
    assert.equal(values['cl.kernel_time'], document.kernels[0].values[0] + document.kernels[1].values[0]);
    assert.deepEqual(document.messages, []);
  });

test("a kernel's four times are in order, within its run", async () => {
  const instruments = 'opencl_timestamps,wall_clock_timestamps';
  const { timestamps } = await hwscopeJson(['stat', '--instruments', instruments, '--', knownWork]);
  const [run, ...kernels] = timestamps;
  assert.equal(kernels.length, 5);
  for (const { queued, submitted, start, end } of kernels)
    assert.ok(run.start < queued && queued <= submitted && submitted <= start && start <= end && end < run.end);
});

test('a recording keeps the peak of the memory in use', async () => {
  const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'cl.all', '--', knownWork]);
  assert.equal(seriesOf(summary, 'cl.bytes_in_use').max, 21992);
  assert.equal(seriesOf(summary, 'cl.kernels').total, 5);
});

const skip = spawnSync('clpeak', ['--version']).error && 'clpeak is not installed';
test('clpeak --kernel-latency has 20002 kernels and 2 buffers', { skip }, async () => {
  const document = await hwscopeJson(['stat', '-e', 'cl.all', '--', 'clpeak', '--kernel-latency']);
  assert.equal(valuesOf(document)['cl.kernels'], 20002);
  assert.equal(valuesOf(document)['cl.buffers'], 2);
  assert.equal(document.kernels.reduce((sum, { counts }) => sum + counts[0], 0) + document.lost_events, 20002);
});

test('a program that never reaches the tracer gives null, and says so', async () => {
  const document = await hwscopeJson(['stat', '-e', 'cl.kernels', '--', 'true']);
  assert.deepEqual(seriesOf(document, 'cl.kernels').values, [null]);
  assert.match(document.messages[0].message, /No OpenCL call/);
});

test('a copy of hwscope alone in a folder carries the tracer', async () => {
  const folder = join(scratch(), 'my tools');
  mkdirSync(folder);
  copyFileSync(binary, join(folder, 'hwscope'));
  const { stdout, stderr } = await start(join(folder, 'hwscope'), ['stat', '--json', '-e', 'cl.kernels', '--', knownWork]).done;
  assert.equal(stderr, alone.stdout);
  assert.equal(valuesOf(JSON.parse(stdout))['cl.kernels'], 5);
});
