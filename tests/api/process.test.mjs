// The /proc figures of real processes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startGame } from '../support/android.mjs';
import { hwscope, hwscopeJson, newStore, program, seriesOf, serve, until } from '../support/hwscope.mjs';

test("a command's CPU time includes children that were waited for, and those that were not", async () => {
  const game = `echo 150 0 | "${program('game')}"`;
  // The orphan holds the pipe to cat, so the command outlasts it; its parent lives until it has been seen.
  const script = `${game}; (sh -c 'sleep 1; ${game}; sleep 1' & sleep 1) | cat`;
  const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'app.process', '--', 'sh', '-c', script]);
  const totalMs = seriesOf(summary, 'app.cpu_time').total / 1e6;
  assert.ok(totalMs > 260 && totalMs < 440, `${totalMs} ms`);
  assert.ok(seriesOf(summary, 'app.threads').max >= 4);
});

test('a command shorter than one poll has its CPU time, and no made-up zeros', async () => {
  const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'app.process,sys.load', '--', 'true']);
  assert.ok(seriesOf(summary, 'app.cpu_time').total > 0);
  assert.ok(seriesOf(summary, 'sys.mem_used').mean > 0);
  for (const name of ['app.rss', 'app.threads']) assert.notEqual(seriesOf(summary, name).min, 0);
});

test('the busiest thread is not taken for idle when it has ended before it could be read', async () => {
  const script = `echo 100 0 | "${program('game')}"; true`;
  const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'app.process', '--', 'sh', '-c', script]);
  const { max } = seriesOf(summary, 'app.busiest_thread');
  assert.ok(max === null || max > seriesOf(summary, 'app.cpu_util').mean / 10, `${max}%`);
});

test('a process is listed, has its memory and its busy thread by name, and ends the session by exiting', async (t) => {
  const argv0 = `game-${process.pid}`;
  const [game, server] = await Promise.all([startGame({ argv0, threads: 20 }), serve()]);
  t.after(server.stop);
  const { apps } = await server.api('GET', '/apps');
  assert.deepEqual(apps.find(({ name }) => name === argv0), { name: argv0, pid: game.pid, foreground: false });

  const request = { counters: ['app.process'], per_thread: true, target: { pid: game.pid } };
  const { id } = await server.api('POST', '/sessions', request);
  await game.work(200, 2000);
  const summary = () => server.api('GET', `/sessions/${id}/summary`);
  await until(async () => (await summary()).series.find(({ label }) => label === 'Render')?.total > 190e6);
  await until(async () => seriesOf(await summary(), 'app.rss').max > 2000 * 4096);
  await game.exit();
  await until(async () => (await summary()).session.state === 'complete');
  assert.ok(seriesOf(await summary(), 'app.threads').max >= 22);
  assert.ok(seriesOf(await summary(), 'app.busiest_thread').max > 0);
});

test('a process that does not exist is refused', async () => {
  const { code, stderr } = await hwscope(['record', '--db', newStore(), '-e', 'sys.cpu_util', '--pid', '4194303']);
  assert.notEqual(code, 0);
  assert.match(stderr, /there is no process 4194303/);
});
