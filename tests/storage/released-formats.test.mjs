// Files of each released format, made by make-fixture.mjs, must open for ever.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hwscopeJson, newStore, sourceFolder } from '../support/hwscope.mjs';
import { makeSessions, readBack, readSpans, sql } from '../support/stores.mjs';

const home = join(sourceFolder, 'tests/storage');

// Format 1's version took a thread's rate over its life, and summed a formula across streams over unequal times.
const COMPUTED_OTHERWISE = { 'format-1': /^(frame\.cycles|\S+@tid\d+) / };

for (const name of readdirSync(home).filter((entry) => entry.startsWith('format-'))) {
  const file = (base) => join(home, name, base);
  const upToTotal = (line) => (COMPUTED_OTHERWISE[name]?.test(line) ? line.split(' | ').slice(0, 4) : line);
  const comparable = (session) => ({ ...session, series: session.series.map(upToTotal) });
  const expected = JSON.parse(readFileSync(file('expected.json'), 'utf8')).map(comparable);
  const read = async (db, id) => comparable(await readBack(db, id));

  test(`a store of ${name} gives the same answers, takes new sessions and reads in sqlite3`, async () => {
    const db = newStore();
    copyFileSync(file('sessions.db'), db);
    assert.equal(await makeSessions(db, '-d 1'), 3);
    assert.deepEqual([await read(db, 1), await read(db, 2)], expected);
    assert.equal(await sql(db, 'SELECT group_concat(text) FROM markers'), 'level 1,level 2');
  });

  test(`an exported session of ${name} imports`, async () => {
    const db = newStore();
    await hwscopeJson(['import', file('killed.hwscope'), '--db', db]);
    assert.deepEqual(await read(db, 1), expected[1]);
    if (!existsSync(file('spans.hwscope'))) return;
    await hwscopeJson(['import', file('spans.hwscope'), '--db', db]);
    assert.deepEqual(await readSpans(db, 2), JSON.parse(readFileSync(file('spans.json'), 'utf8')));
  });
}
