// The static binary's shim in arm64 programs, on a real kernel.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../inject/compile.mjs';
import { seriesOf } from '../support/hwscope.mjs';
import { arm64Binary, runInGuest } from './guest.mjs';

const [ARM64, ARMV7] = ['aarch64-linux-gnu', 'arm-linux-gnueabihf'];
const driver = await compile('driver', 'libdriver.so', ['-shared', '-Wl,-soname,libdriver.so'], `${ARM64}-gcc`);
const files = {
  '/bin/hwscope': arm64Binary,
  '/lib/libdriver.so': driver,
  '/bin/linked': await compile('linked', 'linked', [driver], `${ARM64}-gcc`),
  '/bin/opener': await compile('opener', 'opener', [], `${ARM64}-gcc`),
  '/bin/launcher': await compile('launcher', 'launcher', [], `${ARM64}-gcc`),
  '/bin/launcher32': await compile('launcher', 'launcher32', ['-Wl,-rpath,/lib32'], `${ARMV7}-gcc`),
  '/lib/ld-linux-aarch64.so.1': `/usr/${ARM64}/lib/ld-linux-aarch64.so.1`,
  '/lib/libc.so.6': `/usr/${ARM64}/lib/libc.so.6`,
  '/lib/ld-linux-armhf.so.3': `/usr/${ARMV7}/lib/ld-linux-armhf.so.3`,
  '/lib32/libc.so.6': `/usr/${ARMV7}/lib/libc.so.6`,
};
const stat = 'hwscope stat --json -e frame.count --';
const results = await runInGuest(
  {
    linked: `mkdir /noexec && mount -t tmpfs -o noexec none /noexec && TMPDIR=/noexec ${stat} linked && ls -A /noexec >&2`,
    opened: `su user -c '${stat} opener damage /lib/libdriver.so'`,
    foreign: `${stat} launcher launcher32`,
  },
  { files },
);

test('presents are counted, linked or looked up, beside a folder that cannot execute', () => {
  for (const { json } of [results.linked, results.opened]) assert.deepEqual(seriesOf(json, 'frame.count').values, [20]);
  assert.equal(results.linked.stderr, '20\n');
});

test('a 32-bit child runs as it would alone', () => assert.deepEqual([results.foreign.code, results.foreign.stderr], [0, 'launched\n']));
