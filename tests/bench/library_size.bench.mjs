import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build, only, run, sampler } from '../library/build.mjs';
import { digits, report } from './measure.mjs';

const forSize = { CMAKE_BUILD_TYPE: 'MinSizeRel', BUILD_SHARED_LIBS: true, CMAKE_SHARED_LINKER_FLAGS: '-s' };
const objectsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? objectsIn(path) : path.endsWith('.o') ? [path] : [];
  });

for (const [what, parts, atMost] of [
  ['GPU only, without names', only('GPU'), 100],
  ['GPU only, with names', only('GPU', 'NAMES')],
  ['CPU only, without names', only('CPU')],
  ['CPU only, with names', only('CPU', 'NAMES')],
  ['CPU and GPU, without names', only('CPU', 'GPU')],
  ['every part', {}],
]) {
  const folder = build(sampler, { ...parts, ...forSize, HWSCOPE_OPENCL_HEADERS: 'OFF' });
  const totals = run('size', ['--totals', ...objectsIn(join(folder, 'CMakeFiles/libhwscope.dir'))]);
  const [code, data] = totals.trim().split('\n').at(-1).trim().split(/\s+/).map(Number);
  const detail = `-Os; the stripped libhwscope.so is ${digits(statSync(join(folder, 'libhwscope.so')).size / 1000)} kB`;
  report(`Code and data of libhwscope: ${what}`, { value: (code + data) / 1000, unit: 'kB', atMost, detail });
}
