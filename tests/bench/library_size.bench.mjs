import { only, sharedSize } from '../library/build.mjs';
import { report } from './measure.mjs';

for (const [what, settings, atMost] of [
  ['GPU only, without names', only('GPU'), 100],
  ['GPU only, with names', only('GPU', 'NAMES')],
  ['CPU only, without names', only('CPU')],
  ['CPU only, with names', only('CPU', 'NAMES')],
  ['CPU and GPU, without names', only('CPU', 'GPU')],
  ['every part', {}],
])
  report(`libhwscope.so: ${what}`, { value: sharedSize(settings) / 1000, unit: 'kB', atMost, detail: '-Os, stripped' });
