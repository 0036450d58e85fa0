// A store on a small disk, under a copy, and while another program holds it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { binary, hwscope, hwscopeJson, newStore, program, scratch, serve, start, until } from '../support/hwscope.mjs';
import { makeSessions, output, sql } from '../support/stores.mjs';
import { openLive } from '../support/wire.mjs';

const recording = ['-e', 'sys.cpu_util,sys.mem_used', '--interval', '5ms'];
const ids = async (db) => (await hwscopeJson(['sessions', '--db', db])).sessions.map(({ id }) => id);

const unshare = ['--user', '--map-root-user', '--mount'];
const noMounts = spawnSync('unshare', [...unshare, 'true']).status !== 0 && 'no mount namespaces for this user';

/** Runs a script beside a disk of its own, $DISK, and gives what it printed. */
const onDisk = (size, script, env) =>
  output('unshare', [...unshare, 'sh', '-ec', `mount -t tmpfs -o size=${size} none "$DISK"; ${script}`], {
    env: { DISK: scratch(), HWSCOPE: binary, ...env },
  });
const freeKb = 'df -k --output=avail "$DISK" | tail -n 1';

describe('a small disk', { skip: noMounts, concurrency: true }, () => {
  test('with 100 kB free, a delete gives the space back and harms no other session', async () => {
    const DB = newStore();
    await makeSessions(DB, '-d 40 -i 1 -s 60');
    await makeSessions(DB, '-d 5 -v');
    const large = statSync(DB).size / 1024;
    const printed = await onDisk(
      '64m',
      `cp "$DB" "$DISK/db"; fallocate -l $(($(${freeKb}) - 100))K "$DISK/filler"
       "$HWSCOPE" delete 1 --db "$DISK/db" >&2; ${freeKb}; cp "$DISK/db" "$DB.after"`,
      { DB },
    );
    assert.ok(large > 2000 && Number(printed) > 0.9 * large, `${printed} kB are free of ${large}`);
    assert.deepEqual(await ids(`${DB}.after`), [2]);
    assert.equal(await sql(`${DB}.after`, 'PRAGMA integrity_check'), 'ok');
    const csv = (db) => output(binary, ['export', '2', '--format', 'csv', '--db', db]);
    assert.equal(await csv(`${DB}.after`), await csv(DB));
  });

  test('sessions fill it up to its reserve, and the log takes neither their room nor the reserve', async () => {
    const printed = await onDisk(
      '6m',
      `"$MAKE" -d 600 -i 1 -s 20 "$DISK/db" 2>&1 | tail -n 2; ${freeKb}; du -k "$DISK/db"`,
      { MAKE: program('make_sessions') },
    );
    assert.match(printed, /nearly full/);
    const [free, stored] = printed.split('\n').slice(-2).map((line) => parseInt(line));
    assert.ok(free >= 6144 / 20 && stored > 6144 * 0.85, printed);
  });
});

test('a delete that was cut short can be repeated', async () => {
  const db = newStore();
  await makeSessions(db, '-d 5 -v');
  await sql(db, "UPDATE sessions SET state = 'hidden'");
  assert.equal((await hwscopeJson(['delete', '1', '--db', db])).deleted, 1);
  assert.equal(await sql(db, 'SELECT count(*) FROM chunks'), '0');
  assert.match((await hwscope(['delete', '1', '--db', db])).stderr, /no session 1/);
});

describe('a backup', { concurrency: true }, () => {
  /** A store with sessions 1 and 2, and a backup that has only the first. */
  async function backedUp() {
    const db = newStore();
    await makeSessions(db, '-d 5 -v');
    await hwscopeJson(['backup', `${db}.copy`, '--db', db]);
    await makeSessions(db, '-d 20 -i 1 -s 10');
    return { db, copy: `${db}.copy` };
  }

  async function startRecording(db) {
    const recorder = start(binary, ['record', '--db', db, ...recording]);
    await until(async () => (await sql(db, 'SELECT samples > 0 FROM sessions WHERE id = 3')) === '1');
    return recorder;
  }

  test('copied over a killed store is never written to, and restore mends that', async () => {
    const { db, copy } = await backedUp();
    const recorder = await startRecording(db);
    assert.match((await hwscope(['restore', copy, '--db', db])).stderr, /is being recorded/);
    recorder.child.kill('SIGKILL');
    await recorder.done;
    copyFileSync(copy, db);
    for (const command of [['sessions'], ['record', '--duration', '10ms'], ['delete', '1']]) {
      const { code, stderr } = await hwscope([...command, '--db', db]);
      assert.equal(code, 1);
      assert.match(stderr, /does not fit the log[^]*hwscope restore/);
      assert.ok(readFileSync(db).equals(readFileSync(copy)));
    }
    await hwscopeJson(['restore', copy, '--db', db]);
    await hwscopeJson(['record', '--db', db, ...recording, '--duration', '10ms']);
    assert.deepEqual(await ids(db), [2, 1]);
    assert.equal(await sql(db, 'PRAGMA integrity_check'), 'ok');
  });

  test('is restored under a running server, and the store that it replaces is kept whole', async (t) => {
    const { db, copy } = await backedUp();
    const server = await serve({ db });
    t.after(server.stop);
    await server.api('PATCH', '/sessions/2', { name: 'only in the log' });
    const { kept } = await hwscopeJson(['restore', copy, '--db', db]);
    assert.equal((await server.api('PATCH', '/sessions/latest', { name: 'restored' })).id, 1);
    assert.equal((await hwscopeJson(['sessions', '--db', kept])).sessions[0].name, 'only in the log');
    await server.stop();
    assert.equal(await sql(db, 'SELECT name FROM sessions'), 'restored');
  });

  test('copied over the store of a running server is not written to', async (t) => {
    const { db, copy } = await backedUp();
    const server = await serve({ db });
    t.after(server.stop);
    await server.api('PATCH', '/sessions/2', { name: 'only in the log' });
    await until(() => (copyFileSync(copy, db), statSync(db).ctimeMs > statSync(`${db}-wal`).mtimeMs));
    assert.match((await server.request('POST', '/sessions', {})).body.error.message, /does not fit the log/);
    await server.stop();
    assert.ok(readFileSync(db).equals(readFileSync(copy)));
  });

  test('that is empty, cut short, foreign or missing is refused, and the store stays', async () => {
    const { db, copy } = await backedUp();
    const whole = readFileSync(copy);
    for (const bytes of ['', whole.subarray(0, whole.length / 2), 'some text', null]) {
      if (bytes === null) rmSync(copy);
      else writeFileSync(copy, bytes);
      const { code, stderr } = await hwscope(['restore', copy, '--db', db]);
      assert.equal(code, 1);
      assert.match(stderr, bytes === null ? /No such file/ : /is not a whole store/);
    }
    assert.deepEqual(await ids(db), [2, 1]);
  });
});

test('live clients get every batch while the store is held: at the start of a recording, in it and at its end', async (t) => {
  const server = await serve();
  t.after(server.stop);
  const live = await openLive(server.url, '?series=sys.mem_used');

  /** Holds the store from before `action` until the client has had a commit's worth of batches, and more. */
  async function whileHeld(action) {
    const holder = start('sqlite3', ['-cmd', '.timeout 30000', server.db]);
    holder.child.stdin.write("BEGIN IMMEDIATE; SELECT 'held';\n");
    await until(() => holder.output.stdout.includes('held'));
    const answer = action();
    const batches = () => live.messages.filter(({ type }) => type === 'batch').length;
    const before = batches();
    await until(() => batches() >= before + 8);
    holder.child.stdin.end();
    await holder.done;
    return answer;
  }

  await whileHeld(() => server.api('POST', '/sessions', { counters: ['sys.mem_used'] }));
  await whileHeld(() => server.api('POST', '/sessions/latest/markers', { text: 'kept' }));
  const session = await whileHeld(() => server.api('POST', '/sessions/latest/stop'));
  assert.equal(session.state, 'complete');
  assert.deepEqual(session.markers.map(({ text }) => text), ['kept']);
  assert.ok(!(await server.api('GET', '/sessions/1/samples')).series[0].value.includes(null));
});

test('`latest` still stops and marks a recording after a newer session has come and gone', async (t) => {
  const server = await serve();
  t.after(server.stop);
  const { db } = server;
  for (const stop of [() => server.api('POST', '/sessions/latest/stop'), () => hwscopeJson(['stop', 'latest', '--db', db])]) {
    const { id } = await server.api('POST', '/sessions', { counters: ['sys.mem_used'] });
    await hwscopeJson(['stat', '--name', 'beside', '--db', db, '-e', 'wall.time', '--', 'true']);
    const marker = await server.api('POST', '/sessions/latest/markers', { text: 'typo' });
    await server.api('PATCH', `/sessions/latest/markers/${marker.id}`, { text: 'first' });
    const second = await hwscopeJson(['mark', 'second', '--session', 'latest', '--db', db]);
    const stopped = await stop();
    assert.deepEqual([stopped.id, ...stopped.markers.map(({ text }) => text)], [id, 'first', 'second']);
    await server.api('DELETE', `/sessions/${id}/markers/${second.id}`);
    for (const gone of [second.id, 'x'])
      assert.equal((await server.request('DELETE', `/sessions/${id}/markers/${gone}`)).status, 404);
  }
});
