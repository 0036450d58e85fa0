// `hwscope explain` on a real program whose slow frames have known causes. The machine's own load may take over some of
// those frames; the program's own figures from the kernel say which, and they are not marked.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { hwscopeJson, newStore, serve } from '../support/hwscope.mjs';
import { faults } from '../support/openapi.mjs';
import { PLANTS, recordPlanted } from '../support/planted.mjs';

const plants = Object.keys(PLANTS).filter((plant) => plant !== 'gpu');
const asRoot = { skip: process.getuid() !== 0 && 'needs root' };

/** Among a few dozen frames, the promised 1% wrong and 95% right allow for one and for three. */
function assertRight(marked, part) {
  const told = (list) => list.map(({ plant, got }) => `${plant}: ${got.text}`).join('\n');
  const wrong = marked.filter((one) => one.wrong);
  const missed = marked.filter((one) => !one[part]);
  assert.ok(marked.length > 0, 'no planted frame was left undisturbed');
  assert.ok(wrong.length <= 1, told(wrong));
  assert.ok(missed.length <= Math.min(3, marked.length / 2), told(missed));
}

test('as root, each planted frame gets its cause, function and culprit, from the command and the route', asRoot, async (t) => {
  const { marked, explanation, db, ask } = await recordPlanted({ plants, frames: 240 });
  assertRight(marked, 'all');
  assert.equal(
    explanation.causes.reduce((sum, { count }) => sum + count, 0),
    explanation.slow.length,
  );
  const printed = await ask('explain', 'latest');
  assert.ok(printed.startsWith(`${explanation.text}\n`) && printed.includes(explanation.slow[0].text), printed);

  const spans = JSON.parse(await ask('explain', 'latest', '--span', 'step', '--json'));
  assert.equal(spans.count, 240);
  const same = marked.filter(({ got }) => spans.slow.some(({ start, cause }) => Math.abs(start - got.start) < 5 && cause === got.cause));
  assert.ok(same.length >= marked.length - 3, `${same.length} of ${marked.length} spans agree with their frames`);

  const server = await serve({ db });
  t.after(server.stop);
  assert.deepEqual(await server.api('GET', '/sessions/latest/explanations'), explanation);
  const api = await server.api('GET', '/openapi.json');
  const path = Object.keys(api.paths).find((name) => name.endsWith('/explanations'));
  assert.deepEqual(faults(api, api.paths[path].get.responses[200].content['application/json'].schema, explanation), []);
});

test('an ordinary user gets the causes and nothing false, and the functions too', async () => {
  const { marked } = await recordPlanted({ plants, frames: 240, asUser: true });
  const of = (...wanted) => marked.filter(({ plant }) => wanted.includes(plant));
  assertRight(marked, 'cause');
  assertRight(of('work', 'sleep', 'mutex', 'chain'), 'function');
  // These two are seen only in part, and less so on a busy machine.
  for (const seen of [of('faults'), of('polls')]) assert.ok(seen.length < 3 || seen.some((one) => one.function), seen[0]?.plant);
});

test("a wait in the simulated GPU's heavy scene is the GPU's, and a sleep before it is not", async () => {
  const { marked } = await recordPlanted({ plants: ['gpu', 'sleep'], frames: 480, args: ['--simulate-gpu', 'G720'] });
  assertRight(marked, 'cause');
  assert.deepEqual([...new Set(marked.map(({ plant }) => plant))], ['sleep', 'gpu']);
});

test('a session without frames has nothing to explain, and says what to record', async () => {
  const db = newStore();
  await hwscopeJson(['record', '--db', db, '-e', 'wall.time', '--duration', '10ms']);
  const { slow, causes, reason } = await hwscopeJson(['explain', '--db', db, 'latest']);
  assert.deepEqual([slow, causes], [[], []]);
  assert.match(reason, /record with --explain/);
});
