// Makes the files that every later version must open: node tests/storage/make-fixture.mjs FOLDER
// Run it once for a new format. Never run it over a released one: the point is that old bytes still open.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { binary, hwscopeJson, newStore, program, start } from '../support/hwscope.mjs';
import { makeSessions, output, readBack, readSpans } from '../support/stores.mjs';

const folder = process.argv[2];
mkdirSync(folder);
const db = newStore();
await makeSessions(db, '-d 17 -i 1 -s 2 -v -N varied');
await hwscopeJson(['edit', '1', '--db', db, '--notes', 'Made up, for tests.', '--tags', 'fixture']);
await start(program('make_sessions'), ['-d', '9', '-s', '3', '-N', 'killed', '-k', '4', db]).done;

await output(binary, ['export', '2', '--db', db, '--format', 'hwscope', '-o', join(folder, 'killed.hwscope')]);
const expected = [await readBack(db, 1), await readBack(db, 2)];
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 1)}\n`);
copyFileSync(db, join(folder, 'sessions.db'));

// Enough spans for a node above the leaves.
await hwscopeJson(['record', '--db', db, '-e', 'wall.time', '--', './spans', '10000', '100000'], { cwd: program('') });
await output(binary, ['export', '3', '--db', db, '--format', 'hwscope', '-o', join(folder, 'spans.hwscope')]);
writeFileSync(join(folder, 'spans.json'), `${JSON.stringify(await readSpans(db, 3), null, 1)}\n`);
