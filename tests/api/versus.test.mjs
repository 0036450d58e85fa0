// hwscope versus. The commands report their own figures, so that nothing depends on the machine's speed.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, hwscope, newStore, program, scratch, seriesOf, start, until } from '../support/hwscope.mjs';

/** Two commands that log their turns, and count `amount`: an awk expression of the turn `NR` and the side's `level`. */
function contestants(levels, amount = 'level') {
  const log = join(scratch(), 'log');
  const script = `${log}.sh`;
  writeFileSync(
    script,
    `echo $1 >> ${log}; echo noise; exec ${program('annotated')} $(awk -v level=$2 'END { print int(${amount}) }' ${log})`,
  );
  const turns = () => readFileSync(log, 'utf8').replaceAll('\n', '');
  return { log, turns, lines: levels.map((level, side) => `sh ${script} ${'AB'[side]} ${level}`) };
}

async function versus(lines, ...args) {
  const { code, stdout, stderr } = await hwscope(['versus', '--json', '-e', 'wall.time', ...lines, ...args]);
  return { code, stderr, ...JSON.parse(stdout) };
}

test('a drift of 4% a run cancels: equal commands pass, and 16% fails in 12 pairs', async () => {
  for (const [level, expected] of [
    [10000, 0],
    [11600, 1],
  ]) {
    const { lines, turns } = contestants([10000, level], 'level * 1.04 ^ NR');
    const found = await versus(lines, '-r', '12', '--fail-if', 'prog.items>+5%');
    assert.equal(turns(), 'ABBA'.repeat(6));
    assert.deepEqual([found.code, found.paired, found.base.label], [expected, true, lines[0]]);
    assert.ok(Math.abs(seriesOf(found, 'prog.items').change_percent - (level / 100 - 100)) < 0.01);
  }
});

test('with no -r it goes on until the answer is clear, or the time is up', async () => {
  const pairsFor = async (amount, ...args) => {
    const found = await versus(contestants([1000, 1200], amount).lines, '--fail-if', 'prog.items>+5%', ...args);
    return [found.code, found.base.sessions.length];
  };
  const noisy = 'level * (NR % 3 ? 1 : 1.15)';
  assert.deepEqual(await pairsFor('level', '--time-limit', '10min'), [1, 6]);
  const [code, pairs] = await pairsFor(noisy, '--time-limit', '10min');
  assert.ok(code === 1 && pairs > 6 && pairs <= 16, `${code} after ${pairs}`);
  assert.deepEqual(await pairsFor(noisy, '--time-limit', '0'), [3, 4]);
});

test('nothing is kept without --name, and with it `compare --paired` gives the same answer', async () => {
  const [db, TMPDIR] = [newStore(), scratch()];
  const { lines } = contestants([100, 200], 'level + NR');
  const { stdout } = await hwscope(['versus', '--db', db, '-r', '2', ...lines], { env: { TMPDIR } });
  assert.match(stdout, /^Base sh .* A 100 \(2 runs\)[^]*wall\.time/);
  assert.deepEqual([/noise$/m.test(stdout), existsSync(db), readdirSync(TMPDIR)], [false, false, []]);
  const kept = await versus(lines, '--db', db, '-r', '4', '--name', 'x', '--fail-if', 'prog.items>+5%');
  const again = await hwscope(['compare', '--json', '--db', db, 'x-base', 'x-new', '--paired', '--fail-if', 'items>+5%']);
  assert.deepEqual(JSON.parse(again.stdout).series, kept.series);
  assert.equal((await hwscope(['compare', '--db', db, 'x-base', '2', '--paired'])).code, 2);
});

test("hyperfine's habits hold, and a command that fails or a bad rule ends it", async () => {
  const { lines, log, turns } = contestants([1, 1]);
  await versus(lines, '-r', '1', '-w', '1', '--prepare', `echo p >> ${log}`, '--cleanup', `echo c >> ${log}`);
  assert.equal(turns(), 'pApBpApBc');
  assert.deepEqual([(await versus(lines, '--fail-if', 'wall.time')).code, turns().length], [2, 9]);
  const failed = await versus(['true', 'exit 7'], '-r', '2');
  assert.deepEqual([failed.code, failed.error.message], [3, 'exit 7 failed with exit code 7']);
  assert.equal((await versus(['true', 'false'], '-r', '2', '-i', '--fail-if', 'wall.time>1000s')).code, 0);
  assert.equal((await versus(['true', 'no-such-program'])).code, 3);
  assert.equal((await versus(['true', ' '])).code, 2);
});

test('an interrupt gives the pairs that were finished, and leaves nothing behind', async () => {
  const TMPDIR = scratch();
  const log = join(scratch(), 'log');
  const line = `echo >> ${log}; [ $(wc -l < ${log}) -lt 6 ] || exec sleep 60`;
  const running = start(binary, ['versus', '--json', '-e', 'wall.time', line, line], { env: { TMPDIR } });
  await until(() => existsSync(log) && readFileSync(log).length === 6);
  running.child.kill('SIGINT');
  const { code, stdout } = await running.done;
  assert.deepEqual([code, JSON.parse(stdout).new.sessions.length, readdirSync(TMPDIR)], [1, 2, []]);
});
