// Files of each released format, made by make-fixture.mjs, must open for ever.
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hwscopeJson, newStore, sourceFolder } from '../support/hwscope.mjs';
import { makeSessions, readBack, sql } from '../support/stores.mjs';

const home = join(sourceFolder, 'tests/storage');

for (const name of readdirSync(home).filter((entry) => entry.startsWith('format-'))) {
  const file = (base) => join(home, name, base);
  const expected = JSON.parse(readFileSync(file('expected.json'), 'utf8'));

  test(`a store of ${name} gives the same answers, takes new sessions and reads in sqlite3`, async () => {
    const db = newStore();
    copyFileSync(file('sessions.db'), db);
    assert.equal(await makeSessions(db, '-d 1'), 3);
    assert.deepEqual([await readBack(db, 1), await readBack(db, 2)], expected);
    assert.equal(await sql(db, 'SELECT group_concat(text) FROM markers'), 'level 1,level 2');
  });

  test(`an exported session of ${name} imports`, async () => {
    const db = newStore();
    await hwscopeJson(['import', file('killed.hwscope'), '--db', db]);
    assert.deepEqual(await readBack(db, 1), expected[1]);
  });
}
