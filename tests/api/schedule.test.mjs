// Threads' states against the kernel's own account, who else ran, and the target's I/O.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';

import { binary, hwscope, hwscopeJson, newStore, program, scratch, seriesOf, serve, start, until } from '../support/hwscope.mjs';
import { accountsOf, assertAgreement, lifeOf } from '../support/schedule.mjs';

const isRoot = process.getuid() === 0;
const stolenMs = () => 10 * readFileSync('/proc/stat', 'utf8').split(/\s+/)[8];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Records programs/switching.c, as root or else as nobody. */
async function explained(asRoot, ...args) {
  const folder = scratch();
  for (const file of [binary, program('switching')]) copyFileSync(file, join(folder, file.split('/').at(-1)));
  chmodSync(folder, 0o777);
  const db = join(folder, 'sessions.db');
  const stolenBefore = stolenMs();
  const words = ['record', '--json', '--db', db, '--explain', '-e', 'app.runnable_time', '--', './switching', ...args];
  const user = isRoot && !asRoot ? { uid: 65534, gid: 65534 } : {};
  const { code, stdout, stderr } = await start('./hwscope', words, { cwd: folder, env: { TMPDIR: folder }, ...user }).done;
  assert.equal(code, 0, stderr);
  return { db, summary: JSON.parse(stdout), accounts: accountsOf(stderr), spareMs: 40 + stolenMs() - stolenBefore };
}

/** Starts a shell that spins under a name of its own. */
async function startNeighbour(t) {
  const file = join(scratch(), `spin${process.pid}`);
  copyFileSync('/bin/sh', file);
  const { child, output } = start(file, ['-c', 'echo; while :; do :; done']);
  t.after(() => child.kill());
  await until(() => output.stdout);
  return { pid: child.pid, name: `spin${process.pid}` };
}

const cpuMsOf = (pid) => readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0] / 1e6;

for (const asRoot of [true, false])
  describe(asRoot ? 'as root' : 'as an ordinary user', { skip: asRoot && !isRoot }, () => {
    let run;
    before(async () => (run = await explained(asRoot, '400')));

    it("agrees with the kernel on each thread's states, which add up to its life", () =>
      assertAgreement(run.summary, run.accounts, run.spareMs));

    it('says which splits are estimates, and finds the target among the processes', () => {
      const estimated = (name) => run.summary.threads.find((thread) => thread.name === name).estimated;
      assert.ok(asRoot || estimated('sleeper'));
      const [target, ...others] = run.summary.processes.filter((entry) => entry.target);
      assert.deepEqual([target.name, others], ['switching', []]);
      assert.ok(target.cpu_ms >= 0.9 * sum(Object.values(run.accounts).map(({ running }) => running)));
    });

    it("has app.runnable_time, short of each thread's last moments at most", () => {
      const waitedMs = sum(Object.values(run.accounts).map(({ runnable }) => runnable));
      const totalMs = seriesOf(run.summary, 'app.runnable_time').total / 1e6;
      assert.ok(totalMs > 0.4 * waitedMs && totalMs < sum(run.summary.threads.map(lifeOf)), `${totalMs} of ${waitedMs}`);
    });

    it('gives two halves of a range that add up to it, and lanes that agree at any zoom', async (t) => {
      const server = await serve({ db: run.db });
      t.after(server.stop);
      const { tid } = run.accounts.ping;
      const ping = async (path) => (await server.api('GET', `/sessions/1/${path}`)).threads.find((thread) => thread.tid === tid);
      const whole = await ping('summary');
      const middle = (await ping('schedule')).segments[0][0] + lifeOf(whole) / 2;
      const halves = [await ping(`summary?to=${middle}`), await ping(`summary?from=${middle}`)];
      for (const state of ['running_ms', 'runnable_ms', 'blocked_ms'])
        assert.ok(Math.abs(halves[0][state] + halves[1][state] - whole[state]) < 0.001, state);

      for (const points of [3, 4000]) {
        const lanes = await server.api('GET', `/sessions/1/schedule?points=${points}`);
        const { segments, pid } = lanes.threads.find((thread) => thread.tid === tid);
        assert.ok(segments.length <= points);
        assert.ok(Math.abs(sum(segments.map(([from, to, running]) => (to - from) * running)) - whole.running_ms) < 0.1 * whole.running_ms);
        assert.ok(points < 100 || lanes.cpus.some((cpu) => cpu.segments.some((segment) => segment[2] === pid)));
      }
      assert.equal((await server.request('GET', '/sessions/1/schedule?points=4001')).status, 400);
    });

    it('exports the states to Perfetto, with wakers where they are seen', async () => {
      const { traceEvents } = JSON.parse((await hwscope(['export', '1', '--db', run.db, '--format', 'perfetto'])).stdout);
      const track = traceEvents.find(({ args }) => args?.name === `ping (${run.accounts.ping.tid})`).tid;
      const slices = traceEvents.filter(({ ph, tid }) => ph === 'X' && tid === track);
      const thread = run.summary.threads.find(({ name }) => name === 'ping');
      assert.ok(Math.abs(sum(slices.map(({ dur }) => dur)) / 1000 - lifeOf(thread)) < 0.01);
      for (const [at, { ts }] of slices.slice(1).entries()) assert.ok(Math.abs(ts - slices[at].ts - slices[at].dur) < 0.01);
      const wakers = new Set(slices.map(({ args }) => args.woken_by).filter(Boolean));
      assert.equal(wakers.has(run.accounts.pong.tid), !thread.estimated);
    });
  });

it('a plain recording of the machine says what else ran', async (t) => {
  const { pid, name } = await startNeighbour(t);
  const beforeMs = cpuMsOf(pid);
  const summary = await hwscopeJson(['record', '--db', newStore(), '-a', '-e', 'sys.cpu_util', '-d', '500ms']);
  const found = summary.processes.find((entry) => entry.pid === pid);
  assert.equal(found.name, name);
  assert.ok(found.cpu_ms > 0 && found.cpu_ms <= cpuMsOf(pid) - beforeMs + 10);
  assert.deepEqual(summary.threads, []);
});

it('a running process is followed from the start, also one that never switches', async (t) => {
  const { pid } = await startNeighbour(t);
  const sleeper = start('sleep', ['600']).child;
  t.after(() => sleeper.kill());
  await until(() => /\(sleep\) S/.test(readFileSync(`/proc/${sleeper.pid}/stat`, 'utf8')));
  const summary = await hwscopeJson(['record', '--db', newStore(), '--explain', '-p', `${pid},${sleeper.pid}`, '-e', 'app.cpu_time', '-d', '300ms']);
  const [busy, idle] = [pid, sleeper.pid].map((tid) => summary.threads.find((thread) => thread.tid === tid));
  assert.equal(busy.blocked_ms, 0);
  assert.equal(idle.blocked_ms, lifeOf(idle));
  for (const thread of [busy, idle]) assert.ok(Math.abs(lifeOf(thread) - summary.to) < 1, JSON.stringify(thread));
});

it('switches that are lost are counted, and leave a gap and not a wait', async () => {
  const db = newStore();
  const script = `sleep 0.1; kill -STOP $PPID; ${program('switching')} 0 60000; kill -CONT $PPID`;
  const { stdout, stderr } = await hwscope(['record', '--json', '--db', db, '--explain', '-e', 'app.cpu_time', '--', 'sh', '-c', script]);
  const { session, threads } = JSON.parse(stdout);
  assert.ok(session.lost.switches > 0);
  const ping = threads.find(({ name }) => name === 'ping');
  assert.ok(!ping || lifeOf(ping) < 0.9 * accountsOf(stderr).ping.life);
});

it("the target's I/O includes children that come and go", async () => {
  const file = join(scratch(), 'data');
  const script = `for n in 1 2 3; do head -c 5000000 /dev/zero >${file}; sleep 0.12; done; cat ${file} | wc -c`;
  const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'app.io', '--', 'sh', '-c', script]);
  for (const [name, bytes] of [['app.written_bytes', 20e6], ['app.read_bytes', 25e6]]) {
    const { total } = seriesOf(summary, name);
    assert.ok(total >= bytes && total < bytes + 200e3, `${name} is ${total}`);
  }
});
