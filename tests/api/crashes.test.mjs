// Killing the real binary, and failing its disk. HWSCOPE_KILLS=200 runs the long form; HWSCOPE_SEED picks the moments.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { binary, hwscope, hwscopeJson, newStore, scratch, serve, start, until } from '../support/hwscope.mjs';
import { makeSessions, output, sql } from '../support/stores.mjs';

const killsEach = Math.ceil(Number(process.env.HWSCOPE_KILLS ?? 9) / 3);
let seed = Number(process.env.HWSCOPE_SEED ?? 1);
const random = () => createHash('sha256').update(String(seed++)).digest().readUInt32LE() / 2 ** 32;

const recording = ['-e', 'sys.cpu_util,sys.mem_used', '--interval', '5ms'];
const list = async (db) => (await hwscopeJson(['sessions', '--db', db])).sessions;

async function exportTo(file, db, id) {
  await output(binary, ['export', String(id), '--db', db, '--format', 'hwscope', '-o', file]);
  return file;
}

/** Stands for all that is stored of a session. */
const fingerprint = async (db, id) =>
  createHash('sha256')
    .update(readFileSync(await exportTo(join(scratch(), 'session'), db, id)))
    .digest('hex');

/** A store with one finished session, and a check that the store is sound and that session unchanged. */
async function storeWithBystander() {
  const db = newStore();
  await makeSessions(db, '-d 5 -v');
  const before = await fingerprint(db, 1);
  async function assertSound() {
    assert.equal(await fingerprint(db, 1), before);
    assert.equal(await sql(db, 'PRAGMA integrity_check'), 'ok');
  }
  return { db, assertSound };
}

async function killAfter(ms, { child, done }) {
  await Promise.race([sleep(ms), done]);
  child.kill('SIGKILL');
  return (await done).signal === 'SIGKILL';
}

/** How long the thread that commits has been kept from a CPU, for which no program can answer. */
const starvedMs = (pid) => readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1] / 1e6;

test('a killed recording is interrupted, and lacks at most its last second', async (t) => {
  const { db, assertSound } = await storeWithBystander();
  const server = await serve({ db });
  t.after(server.stop);
  let mostLostMs = 0;
  for (let id = 2; id < 2 + killsEach; id++) {
    const recorder = start(binary, ['record', '--db', db, ...recording]);
    await until(async () => (await server.request('GET', `/sessions/${id}`)).status === 200);
    const starvedBefore = starvedMs(recorder.child.pid);
    await sleep(random() * 1800);
    const seen = await server.api('GET', `/sessions/${id}`);
    assert.equal(seen.state, 'recording');
    await sleep(random() * 20);
    const killedAt = Date.now();
    const starved = starvedMs(recorder.child.pid) - starvedBefore;
    await killAfter(0, recorder);

    const { session, series } = await hwscopeJson(['show', String(id), '--db', db]);
    assert.equal(session.state, 'interrupted');
    assert.ok(session.samples >= seen.samples && session.duration_ms >= seen.duration_ms);
    assert.equal(Math.max(0, ...series.map((one) => one.samples)), session.samples);
    const lostMs = killedAt - Date.parse(session.started_at) - session.duration_ms;
    assert.ok(lostMs - starved <= 1000, `${lostMs} ms were lost, ${starved} of them waiting for a CPU`);
    mostLostMs = Math.max(mostLostMs, lostMs);
    await assertSound();
  }
  t.diagnostic(`${killsEach} kills; the most that one lost was ${mostLostMs.toFixed(0)} ms`);
});

test('a killed import or delete leaves the session whole or gone, and its remains are cleared later', async (t) => {
  const { db, assertSound } = await storeWithBystander();
  const phone = newStore();
  await makeSessions(phone, '-d 40 -i 1 -s 60');
  const file = await exportTo(join(scratch(), 'large.hwscope'), phone, 1);
  const whole = await fingerprint(phone, 1);

  /** Gives the imported session's id, if it is there. */
  async function assertWholeOrGone() {
    await assertSound();
    const others = (await list(db)).filter(({ id }) => id !== 1);
    assert.ok(others.length <= 1);
    if (others.length === 1) assert.equal(await fingerprint(db, others[0].id), whole);
    return others[0]?.id;
  }

  let midway = 0;
  for (let round = 0; round < killsEach; round++) {
    for (const command of [['import', file], ['delete', 'latest']]) {
      const began = performance.now();
      await hwscopeJson([...command, '--db', db]);
      const ms = performance.now() - began;
      await hwscopeJson([...(command[0] === 'import' ? ['delete', 'latest'] : ['import', file]), '--db', db]);

      await killAfter(random() * ms, start(binary, [...command, '--db', db]));
      const present = await assertWholeOrGone();
      midway += Number(await sql(db, "SELECT count(*) > 0 FROM sessions WHERE state = 'hidden'"));
      if (command[0] === 'import') await hwscopeJson(['import', file, '--db', db]);
      else if (present) await hwscopeJson(['delete', 'latest', '--db', db]);
    }
  }
  t.diagnostic(`${2 * killsEach} kills, ${midway} of them midway through the writing`);

  await hwscopeJson(['record', '--db', db, ...recording, '--duration', '10ms']);
  assert.equal(await sql(db, 'SELECT count(DISTINCT session) FROM chunks'), '2');
  assert.ok(statSync(db).size < statSync(file).size / 10);
  assert.deepEqual(readdirSync(dirname(db)).sort(), ['sessions.db', 'sessions.db.lock']);
});

test('when the file cannot grow, recording stops with the cause and what was stored stays', async () => {
  const { db, assertSound } = await storeWithBystander();
  const limited = ['-c', 'ulimit -f 120 && exec "$@"', 'sh', binary];
  const { code, stderr } = await start('sh', [...limited, 'record', '--db', db, ...recording]).done;
  assert.equal(code, 1);
  assert.match(stderr, /File too large|is full/);
  assert.equal((await list(db))[0].state, 'interrupted');
  await assertSound();
});

test('with no room even for the index of its log, a store is still read, and a write says why not', async () => {
  const { db, assertSound } = await storeWithBystander();
  const cramped = (...args) => start('prlimit', ['--fsize=1024', binary, ...args, '--db', db]).done;
  const exporting = ['export', '1', '--format', 'csv', '--to', '1s'];
  const { code, stdout, stderr } = await cramped(...exporting);
  assert.equal(code, 0, stderr);
  assert.match((await cramped('delete', '1')).stderr, /File too large/);
  assert.equal(stdout, (await hwscope([...exporting, '--db', db])).stdout);
  await assertSound();
});

test('the server outlives a failing disk, and records again once it works', async (t) => {
  const { db, assertSound } = await storeWithBystander();
  const server = await serve({ db });
  t.after(server.stop);
  const limitFiles = (bytes) => output('prlimit', ['--pid', String(server.child.pid), `--fsize=${bytes}:`]);
  const wanted = { counters: ['sys.cpu_util'], interval_ms: 5 };
  const { id } = await server.api('POST', '/sessions', wanted);
  await until(async () => (await server.api('GET', `/sessions/${id}`)).samples > 0);
  await limitFiles(1024);
  await until(async () => (await server.api('GET', `/sessions/${id}`)).state === 'interrupted');
  assert.ok((await server.api('GET', `/sessions/${id}/samples`)).series[0].t.length > 0);
  await until(async () => /File too large/.test((await server.request('POST', '/sessions', wanted)).body.error.message));

  await limitFiles('unlimited');
  await server.api('POST', '/sessions', wanted);
  assert.equal((await server.api('POST', '/sessions/latest/stop')).state, 'complete');
  await assertSound();
});

test('record and serve share a store, and reading through the API stores nothing', async (t) => {
  const server = await serve();
  t.after(server.stop);
  const { db } = server;
  const own = await server.api('POST', '/sessions', { counters: ['sys.cpu_util'], interval_ms: 5 });
  const other = start(binary, ['record', '--db', db, '--json', ...recording]);
  await until(async () => (await server.request('GET', `/sessions/${own.id + 1}`)).body.samples > 0);
  assert.equal((await hwscope(['mark', 'from a script', '--db', db])).code, 0);
  await server.api('POST', `/sessions/${own.id}/stop`);
  await server.api('POST', `/sessions/${own.id + 1}/stop`);
  const { session } = JSON.parse((await other.done).stdout);
  assert.deepEqual(session.markers.map(({ text }) => text), ['from a script']);
  assert.deepEqual((await list(db)).map(({ state }) => state), ['complete', 'complete']);

  const before = await sql(db, '.sha3sum');
  for (const route of ['', '/summary', '/samples?series=twice=2*sys.cpu_util', '/events', '/export?format=hwscope'])
    await server.api('GET', `/sessions/latest${route}`);
  assert.equal(await sql(db, '.sha3sum'), before);
});
