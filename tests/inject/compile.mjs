// Builds the programs that the shim is loaded into. They have the compiler and flags of their test, whatever hwscope was built with.
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, sourceFolder } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';

export const has = (command) => spawnSync('sh', ['-c', `command -v ${command}`]).status === 0;

/** Gives the path of what it built from tests/inject/SOURCE.c. */
export async function compile(source, name, flags = [], compiler = 'cc') {
  const folder = scratch();
  chmodSync(folder, 0o755);
  const file = join(folder, name);
  await output(compiler, ['-D_GNU_SOURCE', '-O1', '-fPIC', join(sourceFolder, 'tests/inject', `${source}.c`), '-o', file, ...flags]);
  return file;
}
