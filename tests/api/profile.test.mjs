// Reading call stacks: `hwscope profile`, its route and its exports, on stacks whose weights are known.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, scratch, serve } from '../support/hwscope.mjs';
import { storeStacks } from '../support/stacks.mjs';
import { output } from '../support/stores.mjs';

const each = (from, to, tid, stack) => Array.from({ length: to - from }, (_, at) => [from + at + 1, tid, stack]);
const ODD = 'operator<<(a, "b") \x1b[2J';
const db = await storeStacks(20, [
  ...each(0, 6000, 1, 'main;draw;leaf'),
  ...each(6000, 9000, 1, 'main;walk;walk;walk;leaf'),
  ...each(9000, 9500, 1, '[cut short];leaf'),
  ...each(0, 200, 2, `run;${ODD}`),
  ...each(0, 100, 3, 'run'),
  [9600, 1, '[lost]', 200e6],
  [[10_000, 14_000], 1, 'main;lock'],
]);
const profile = (...args) => hwscopeJson(['profile', '1', '--db', db, ...args]);
const weights = ({ functions }) => Object.fromEntries(functions.map(({ name, self_ms, total_ms }) => [name, [self_ms, total_ms]]));
const paths = ({ name, self_ms, children }, above) => [
  ...(self_ms > 0 ? [`${above}${name} ${self_ms}`] : []),
  ...children.flatMap((child) => paths(child, above === undefined ? '' : `${above}${name};`)),
];

test('a profile adds up, counts a recursive function once, and shows what was cut short or lost', async () => {
  const found = await profile();
  assert.deepEqual([found.kind, found.total_ms, found.samples, found.lost_stacks_ms], ['cpu', 10_000, 9800, 200]);
  assert.ok(Math.abs(found.cut_short - 500 / 9800) < 1e-9);
  assert.deepEqual(found.functions[0], { name: 'leaf', module: 'game', self_ms: 9500, total_ms: 9500 });
  assert.deepEqual([weights(found).walk, weights(found).run], [[0, 3000], [100, 300]]);
  assert.deepEqual(paths(found.tree), [
    'main;draw;leaf 6000', 'main;walk;walk;walk;leaf 3000', '[cut short];leaf 500', 'run 100', `run;${ODD} 200`, '[lost] 200',
  ]);
  assert.deepEqual(found.threads.map(Object.values), [[1, 'main', 9700], [2, 'worker', 200], [3, 'worker', 100]]);
});

test('neighbouring ranges share no sample, and a wait counts by its part inside', async () => {
  const [before, after] = [await profile('--to', '6.5s', '--thread', '1'), await profile('--from', '6.5s', '--thread', 'MAIN')];
  assert.deepEqual([weights(before).walk[1], weights(after).walk[1]], [500, 2500]);
  assert.deepEqual(paths((await profile('--kind', 'wait', '--from', '13s')).tree), ['main;lock 1000']);
  assert.equal((await profile('--thread', 'worker')).total_ms, 300);
});

test('the table leads with the heaviest function, and bad questions say what to ask', async () => {
  const run = (...args) => hwscope(['profile', '1', '--db', db, ...args]);
  const { stdout } = await run();
  assert.match(stdout, /10 s on a CPU in 9800 samples, 5.1% of them cut short; the stacks of 2% were lost/);
  assert.match(stdout, /function\n *9.5 s +95.0% +9.5 s +95.0% +game +leaf\n/);
  assert.ok(!stdout.includes('\x1b'));
  assert.match((await run('--tree')).stdout, / main\n.* {3}draw\n.* {4}leaf\n/);
  assert.match((await run('--thread', 'workers')).stderr, /no thread "workers"[^]*did you mean worker/);
  assert.match((await run('--kind', 'gpu')).stderr, /cpu and wait/);

  const plain = await storeDescribed([{ series: { 'prog.n': 1 } }]);
  for (const command of [['profile'], ['export', '-f', 'folded']])
    assert.match((await hwscope([...command, '1', '--db', plain])).stderr, /record with --stacks/);
  const empty = await hwscopeJson(['profile', '1', '--db', plain]);
  assert.deepEqual([empty.samples, empty.cut_short, empty.kinds, empty.functions], [0, null, [], []]);
});

test('a profile of an event is in events, not in time', async () => {
  const faults = await storeStacks(1, [[5, 1, 'main;touch', 70]], 'cpu.page-faults');
  const found = await hwscopeJson(['profile', '1', '--db', faults]);
  assert.deepEqual([found.event, found.total_events, found.total_ms], ['cpu.page-faults', 70, undefined]);
  assert.equal((await hwscope(['export', '1', '--db', faults, '-f', 'folded'])).stdout, 'main;touch 70\n');
});

test('the route, the command and the report give one profile', async (t) => {
  const server = await serve({ db });
  t.after(server.stop);
  assert.deepEqual(await server.api('GET', '/sessions/1/profile?from=100&to=7000&thread=1'), await profile('--from', '100', '--to', '7s', '--thread', '1'));
  assert.equal(await server.api('GET', '/sessions/1/export?format=folded&kind=wait'), 'main;lock 4000000\n');
  const report = JSON.parse((await server.api('GET', '/sessions/1/export?format=html')).match(/id="data">(.*?)<\/script>/)[1]);
  assert.deepEqual([report.profile, report.wait_profile], [await profile(), await profile('--kind', 'wait')]);
});

test('summaries give what the single samples do, and a huge tree is pruned without losing weight', async () => {
  const many = await storeStacks(100, [], '-90000');
  const ask = (...range) => hwscopeJson(['profile', '1', '--db', many, ...range]);
  const [whole, before, after] = [await ask(), await ask('--to', '33.3s'), await ask('--from', '33.3s')];
  assert.deepEqual([whole.samples, before.samples + after.samples], [99_900, 99_900]);
  const nodes = paths(whole.tree);
  assert.ok(nodes.length <= 40_000 && nodes.some((path) => path.includes('[smaller calls]')));
  const sum = nodes.reduce((total, path) => total + Number(path.split(' ').at(-1)), 0);
  assert.ok(Math.abs(sum - whole.total_ms) < 1e-3);
});

test('go tool pprof reads the pprof export', async () => {
  const path = join(scratch(), 'cpu.pprof');
  await hwscopeJson(['export', '1', '--db', db, '-o', path]);
  const top = await output('go', ['tool', 'pprof', '-top', '-unit=ms', '-symbolize=none', path]);
  assert.match(top, /Type: cpu[^]*Total samples = 10000ms/);
  assert.match(top, /9500ms +95.00% .* 9500ms +95.00% +leaf\n/);
  assert.match(top, / 0 +0% .* 3000ms +30.00% +walk$/m);
});

test('the trace has a slice for as long as samples stay in a function', async () => {
  const { traceEvents } = await hwscopeJson(['export', '1', '--db', db, '-f', 'perfetto', '--from', '5s', '--to', '6.5s']);
  const edges = traceEvents.filter(({ ph }) => ph === 'B' || ph === 'E').map(({ ph, name, ts }) => `${ph} ${name} ${ts / 1e6}`);
  assert.deepEqual(edges.slice(0, 6), ['B main 5', 'B draw 5', 'B leaf 5', 'E leaf 6', 'E draw 6', 'B walk 6']);
  assert.equal(edges.at(-1), 'E main 6.5');
});
