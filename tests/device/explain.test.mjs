// Planted slow frames on a real arm64 kernel. Time follows the instructions run, so the host's load disturbs nothing.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { sourceFolder } from '../support/hwscope.mjs';
import { mark } from '../support/planted.mjs';
import { arm64Binary, arm64Program, runInGuest } from './guest.mjs';

const FRAMES = Number(process.env.HWSCOPE_PLANTED_FRAMES ?? 70);

const sampler = join(sourceFolder, 'sampler');
const library = ['annotate/annotator.c', 'annotate/writer.c'].map((file) => join(sampler, file));
const flags = ['-D_GNU_SOURCE', `-I${sampler}`, `-I${sampler}/include`, ...library];
const planted = arm64Program(join(sourceFolder, 'tests/programs/planted.c'), ...flags);

function commands(user) {
  const run = (words) => `su ${user} -c "hwscope ${words.replace(' ', ` --db /tmp/${user}/sessions.db `)}"`;
  const game = `planted ${FRAMES} 5 work,faults,sleep,polls,io,mutex,chain,neighbour /tmp/${user}`;
  const neighbour = `mkdir -m 777 /tmp/${user}; planted neighbour /tmp/${user} >/dev/null & sleep 0.1`;
  return {
    [`${user} printed`]: `${neighbour}; ${run(`record --explain -- ${game}`)}`,
    [`${user} shown`]: run('show --json latest'),
    [`${user} explained`]: run('explain --json latest'),
  };
}

// The kernel would take the emulator's samples for slow, and lower the rate.
const settings = 'cd /proc/sys/kernel; echo 2 >perf_event_paranoid; echo 0 >perf_cpu_time_max_percent';

const guest = await runInGuest(
  { settings, ...commands('root'), ...commands('user') },
  { files: { '/bin/hwscope': arm64Binary, '/bin/planted': planted }, icount: true },
);

for (const [user, part] of [
  ['root', 'all'],
  ['user', 'cause'],
])
  test(`as ${user}, planted frames get the right answer and none a wrong one`, (t) => {
    const { stdout, stderr } = guest[`${user} printed`];
    const { marked } = mark(stdout, guest[`${user} shown`].json.session, guest[`${user} explained`].json);
    const count = (key) => marked.filter((one) => one[key]).length;
    t.diagnostic(`of ${marked.length}: ${['all', 'cause', 'function', 'culprit', 'wrong'].map((key) => `${key} ${count(key)}`).join(', ')}`);
    const missed = marked.filter((one) => !one[part] || one.wrong).map(({ plant, got }) => `${plant}: ${got.text}`);
    assert.ok(marked.length >= FRAMES / 10, stderr);
    assert.ok(count('wrong') <= marked.length / 100 && missed.length <= Math.ceil(marked.length / 20), missed.join('\n'));
  });
