// A store of format 1, with more added to it through SQL as that format's version would have stored it.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binary, hwscope, hwscopeJson, newStore, scratch, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { readBack, sql } from '../support/stores.mjs';

const SPANS = 300_000;
const KERNEL = '{"global":[8,8],"local":null,"queued":1.000001,"submitted":1.500000}';
const format = (db) => sql(db, 'PRAGMA user_version');

async function oldStore(spans = 2000) {
  const db = newStore();
  copyFileSync(join(sourceFolder, 'tests/storage/format-1/sessions.db'), db);
  await sql(
    db,
    `INSERT INTO markers VALUES (1, 1000000, 'throttling began', 'system', 0), (1, 2000000, 'throttling began', 'user', 0),
       (1, 3000000, 'throttling ended', 'android', 0), (1, 4000000, 'game started', 'target', 0),
       (1, 5000000, 'game exited', 'target', 0), (1, 6000000, 'game exited', 'annotate', 7);
     INSERT INTO events VALUES (1, 2, 2000000, 2500000, 'sharpen', '${KERNEL}', 'annotate', 7, 0);
     WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${spans})
       INSERT INTO events SELECT 1, 1, i * 50000, i * 50000 + i * 7919 % 30000, 'old', '', 'annotate', 7 + i % 2, 0 FROM n;
     UPDATE sessions SET lost_events = 12 WHERE id = 1;
     UPDATE series SET description = 'Estimated from load.' WHERE name = 'sys.temp';
     UPDATE sqlite_sequence SET seq = 40`,
  );
  return db;
}

async function assertWhole(db, id = 1, spans = 2000, run = hwscopeJson) {
  const summary = await run(['show', String(id), '--db', db]);
  const { session } = summary;
  assert.deepEqual(
    session.markers.map(({ id: marker, kind }) => [marker, kind]).slice(0, 6),
    [[1, 'throttling_began'], [2, null], [3, 'throttling_ended'], [4, 'target_started'], [5, 'target_exited'], [6, null]],
  );
  assert.equal(summary.spans.find(({ name }) => name === 'old').count, spans);
  assert.deepEqual([session.lost.samples, session.lost.other, session.lost_events], [11, 12, 12]);
  assert.deepEqual([session.conditions.governor, session.messages[0].message], ['schedutil', 'These samples are made up']);
  assert.deepEqual(summary.series.filter(({ estimated }) => estimated).map(({ name }) => name), ['sys.temp']);
  assert.deepEqual([summary.frames.count, summary.frames.jank, summary.frames.big_jank], [965, 6, 2]);
}

test('an upgrade keeps everything, types what was only text, and makes the tables of a new store', async (t) => {
  const db = await oldStore();
  const { stderr, stdout } = await hwscope(['sessions', '--json', '--db', db]);
  assert.match(stderr, /^Upgrading .*\n(.*\n)*Upgrading: 100%\n$/);
  assert.deepEqual(JSON.parse(stdout).sessions.map(({ state }) => state), ['interrupted', 'complete']);
  await assertWhole(db);
  assert.equal(
    await sql(db, "SELECT sum(record_count) FROM record_nodes JOIN record_streams USING (session, stream) WHERE kind = 'frame' AND level = 0"),
    '965',
  );

  const server = await serve({ db });
  t.after(server.stop);
  const { events } = await server.api('GET', '/sessions/1/events?to=10');
  const kernel = events.find(({ name }) => name === 'sharpen');
  assert.deepEqual([kernel.start, kernel.end, kernel.thread, kernel.detail], [2, 2.5, 7, JSON.parse(KERNEL)]);
  assert.equal((await server.api('POST', '/sessions/1/markers', { text: 'new', t: 1 })).id, 9);
  assert.equal(server.output.stderr.includes('Upgrading'), false);

  const fresh = newStore();
  await hwscopeJson(['record', '--db', fresh, '-e', 'wall.time', '--', 'true']);
  const layout = 'SELECT m.name, c.name, c.type, c.dflt_value FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, c.cid';
  assert.equal(await sql(db, layout), await sql(fresh, layout));
  await hwscopeJson(['record', '--db', db, '-e', 'wall.time', '--', 'true']);
  assert.equal(await sql(db, 'SELECT max(id) FROM sessions'), '41');
});

test('an upgrade that is killed, or runs out of space, leaves format 1 whole', async () => {
  const db = await oldStore(SPANS);
  const content = 'PRAGMA integrity_check; PRAGMA user_version; SELECT count(*), sum(end_ns) FROM events';
  const before = await sql(db, content);

  const limited = (script) => start('sh', ['-c', `${script}; exec "$@"`, '-', binary, 'sessions', '--json', '--db', db], { cwd: scratch() }).done;
  const killed = start(binary, ['sessions', '--db', db]);
  const isUnderWay = () => statSync(`${db}-wal`, { throwIfNoEntry: false })?.size > 100_000;
  await until(() => isUnderWay() || killed.child.exitCode !== null);
  killed.child.kill('SIGKILL');
  const wasInTime = (await killed.done).signal === 'SIGKILL' && (await format(db)) === '1';
  if (!wasInTime) copyFileSync(await oldStore(SPANS), db);
  assert.equal(await sql(db, content), before);

  const full = await limited('trap "" XFSZ; ulimit -f 400');
  assert.match(full.stderr, /The store stays as it was, and can be read: /);
  assert.equal(JSON.parse(full.stdout).sessions.length, 2);
  assert.equal(await sql(db, content), before);

  const size = statSync(db).size;
  await assertWhole(db, 1, SPANS);
  assert.equal(await format(db), '2');
  assert.ok(statSync(db).size < size / 5);
});

test('while another program has it open, it is read as it is and never written', async (t) => {
  const db = await oldStore();
  const older = start('sqlite3', [db]);
  t.after(() => older.child.kill());
  const ask = (query, answer) => older.child.stdin.write(`${query}; SELECT '${answer}';\n`) && until(() => older.output.stdout.includes(answer));
  await ask('SELECT count(*) FROM sessions', 'open');

  await assertWhole(db);
  const refused = await hwscope(['edit', '1', '--db', db, '--name', 'other']);
  assert.notEqual(refused.code, 0);
  assert.match(refused.stderr, /an older hwscope or another program has it open/);
  const server = await serve({ db });
  t.after(server.stop);
  await ask("INSERT INTO markers VALUES (2, 5, 'meanwhile', 'user', 0)", 'marked');
  assert.equal((await server.api('GET', '/sessions/2')).markers[0].text, 'meanwhile');
  assert.equal(await format(db), '1');

  older.child.stdin.end();
  await older.done;
  assert.deepEqual((await server.api('PATCH', '/sessions/2', { name: 'other' })).markers[0].text, 'meanwhile');
  assert.equal(await format(db), '2');
});

test('a read-only store is read and exported, and stays as it is', async () => {
  const db = await oldStore();
  const bytes = readFileSync(db);
  const folder = scratch();
  const file = join(folder, 'one.hwscope');
  const copy = join(folder, 'hwscope');
  copyFileSync(binary, copy);
  chmodSync(folder, 0o777);
  chmodSync(db, 0o444);
  chmodSync(dirname(db), 0o555);
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = async (args) => {
    const { code, stdout, stderr } = await start(copy, [...args, '--json'], user).done;
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  try {
    await assertWhole(db, 1, 2000, run);
    const exported = await start(copy, ['export', '1', '--db', db, '--format', 'hwscope', '-o', file], user).done;
    assert.equal(exported.code, 0, exported.stderr);
    assert.ok(readFileSync(db).equals(bytes));
  } finally {
    chmodSync(dirname(db), 0o700);
    chmodSync(db, 0o600);
  }
  const other = newStore();
  await hwscopeJson(['import', file, '--db', other]);
  assert.deepEqual(await readBack(other, 1), await readBack(db, 1));
});

test('an exported file of format 1 brings its spans, kernels, frames and markers', async () => {
  const db = newStore();
  const file = join(sourceFolder, 'tests/storage/format-1/annotated.hwscope');
  await hwscopeJson(['import', file, '--db', db]);
  await assertWhole(db);
  assert.equal((await hwscopeJson(['import', file, '--db', db])).duplicate, true);
});
