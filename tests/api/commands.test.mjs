// The command line: usage, errors, exit codes and the life of a launched command.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary, hwscope, hwscopeJson, newStore, scratch, seriesOf, sourceFolder, start, until } from '../support/hwscope.mjs';

const sessionsIn = async (db) => (await hwscopeJson(['sessions', '--db', db])).sessions;
const isRecording = async (db) => (await sessionsIn(db))[0]?.state === 'recording';

test('every command has --help and --json, and is in the man page and the completion', async () => {
  const commands = [...(await hwscope(['--help'])).stdout.matchAll(/^ {2}([a-z]+) /gm)].map((match) => match[1]);
  assert.ok(commands.length >= 12);
  const page = readFileSync(join(sourceFolder, 'deploy/package/hwscope.1'), 'utf8');
  for (const command of commands) {
    const { code, stdout } = await hwscope([command, '--help']);
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`^Usage: hwscope ${command} [^]*--json`));
    assert.match(page, new RegExp(`^\\.BR? (.* )?${command}( |$)`, 'm'));
  }
  const complete = async (...words) => {
    const script = `. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
      _hwscope "$1" "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[@]}"`;
    const completion = join(sourceFolder, 'deploy/package/hwscope.bash');
    return (await start('bash', ['-c', script, '-', completion, binary, ...words]).done).stdout.trim();
  };
  assert.equal(await complete(''), commands.join(' '));
  assert.equal(await complete('record', '--per'), '--per-cpu --per-thread');
  assert.equal(await complete('record', '-e', 'overview,sys.mem_u'), 'overview,sys.mem_used');
  assert.match((await hwscope(['--version'])).stdout, /^hwscope \d+\.\d+\.\d+\n$/);
});

test('wrong usage exits 2 with the cause and a remedy, and stores nothing', async () => {
  const db = newStore();
  for (const [args, expected] of [
    [['recrod'], /no command "recrod"[^]*record/],
    [['record', '--intervall', '1s'], /no option --intervall[^]*--interval/],
    [['record', '--interval'], /--interval needs a value/],
    [['record', '--interval', '10kB'], /--interval cannot be "10kB"[^]*10ms/],
    [['record', '--interval', '61s'], /100us to 60s/],
    [['record', '--interval', '0ms'], /100us to 60s/],
    [['record', '--duration', '-1s'], /--duration cannot be/],
    [['record', '-e', 'page-fualts'], /"page-fualts"[^]*cpu\.page-faults/],
    [['record', '-e', 'x=2*cpu_util@cpu999'], /no series sys\.cpu_util@cpu999/],
    [['record', '-e', 'page-faults@core1'], /no series cpu\.page-faults@core1/],
    [['record', '-e', 'cs page-faults'], /with commas/],
    [['record', '-e', 'x=1+'], /formula/],
    [['record', '--pid', '1', '--app', 'game'], /more than one target/],
    [['record', '--pid', 'one'], /a pid cannot be "one"/],
    [['record', '-e', 'cs', 'ls', '-l', 'a b'], /put -- before.*-e cs -- ls -l 'a b'`/],
    [['show'], /usage is `hwscope show ID/],
  ]) {
    const { code, stderr } = await hwscope(['--db', db, ...args]);
    assert.equal(code, 2, args.join(' '));
    assert.match(stderr, expected);
  }
  assert.deepEqual(await sessionsIn(db), []);
});

test('with --json an error is the one document', async () => {
  const { code, stdout } = await hwscope(['record', '--json', '--pid', '2147483647']);
  assert.equal(code, 3);
  assert.equal(JSON.parse(stdout).error.code, 'cannot_measure');
});

test('times and names may be typed in any usual way', async () => {
  const { session, series } = await hwscopeJson(['record', '-I', ' 20 MS', '--duration=0.1 s', '-e', ' MEM-USED , ', '-e', '{cpu_util,mem_used}']);
  assert.equal(session.interval_ms, 20);
  const chosen = series.filter(({ role }) => role === 'chosen').map(({ name }) => name);
  assert.deepEqual(chosen.sort(), ['sys.cpu_util', 'sys.mem_used']);
});

test('the default store is private, in the XDG data folder, and reading does not make it', async () => {
  const env = { XDG_DATA_HOME: scratch() };
  const db = join(env.XDG_DATA_HOME, 'hwscope/sessions.db');
  assert.equal((await hwscope(['sessions'], { env })).code, 0);
  assert.ok(!existsSync(db));
  await hwscopeJson(['record', '--duration', '10ms'], { env });
  assert.equal(statSync(db).mode & 0o777, 0o600);
});

test("a command's failure is passed on and noted, and its output keeps out of the JSON", async () => {
  const failed = await hwscope(['record', '--json', '--', 'sh', '-c', 'echo mine; exit 7']);
  assert.equal(failed.code, 7);
  assert.match(failed.stderr, /^mine\n[^]*exit code 7/);
  assert.equal(JSON.parse(failed.stdout).session.conditions.exit_code, '7');
  const killed = await hwscope(['record', '--', 'sh', '-c', 'kill -KILL $$']);
  assert.equal(killed.code, 137);
  assert.match(killed.stderr, /killed by signal 9/);
});

test('a command that cannot be run leaves no session', async () => {
  const db = newStore();
  const plain = join(scratch(), 'plain');
  writeFileSync(plain, '');
  assert.equal((await hwscope(['record', '--db', db, '--', 'no-such-command'])).code, 127);
  assert.equal((await hwscope(['record', '--db', db, '--', plain])).code, 126);
  assert.deepEqual(await sessionsIn(db), []);
});

test('a command inherits none of the signals, limits or descriptors that hwscope changed', async () => {
  const look = ['sh', '-c', 'exec >&2; ulimit -n; ls /proc/$$/fd; exec grep -E "^(SigBlk|SigIgn|Cpus_allowed:)" /proc/self/status'];
  const alone = await start(look[0], look.slice(1)).done;
  assert.match(alone.stderr, /SigBlk/);
  assert.equal((await hwscope(['record', '--json', '-e', 'sys.mem_used', '--', ...look])).stderr, alone.stderr);
});

test('a command can mark its own session, and is ended when the duration is over', async () => {
  const db = newStore();
  const marked = await hwscopeJson(['record', '--db', db, '--', binary, 'mark', '--db', db, 'level', 'one']);
  assert.deepEqual(marked.session.markers.map(({ text }) => text), ['level one']);
  const cut = await hwscopeJson(['record', '--duration', '50ms', '--', 'sleep', '1000']);
  assert.equal(cut.session.state, 'complete');
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  test(`${signal} finishes the session cleanly`, async () => {
    const db = newStore();
    const { child, done } = start(binary, ['record', '--json', '--db', db]);
    await until(() => isRecording(db));
    child.kill(signal);
    const { code, stdout } = await done;
    assert.equal(code, 0);
    assert.equal(JSON.parse(stdout).session.state, 'complete');
  });

test('a recording ends when its process exits, or when `stop` asks', async () => {
  const db = newStore();
  const target = start('sleep', ['1000']);
  const following = hwscopeJson(['record', '--db', db, '--pid', String(target.child.pid)]);
  await until(() => isRecording(db));
  target.child.kill();
  assert.equal((await following).session.state, 'complete');

  const endless = hwscopeJson(['record', '--db', db]);
  await until(() => isRecording(db));
  assert.equal((await hwscopeJson(['stop', '--db', db])).state, 'complete');
  assert.equal((await endless).session.id, 2);
  assert.equal((await hwscope(['mark', '--db', db, 'late'])).code, 1);
});

test('sessions can be edited, found, shown and deleted, and their text cannot steer the terminal', async () => {
  const db = newStore();
  const recorded = await hwscopeJson(['record', '--db', db, '-e', 'page-faults', '--', 'true']);
  await hwscopeJson(['edit', '--db', db, 'latest', '--name', 'menu', '--tags', 'Pixel 8, nightly']);
  assert.deepEqual((await hwscopeJson(['sessions', '--db', db, 'PIXEL'])).sessions[0].tags, ['Pixel 8', 'nightly']);
  await hwscope(['mark', '--db', db, '--session', '1', '--at', '0', '\u009b2J\u001b[2J']);
  const { stdout } = await hwscope(['show', '--db', db, '1']);
  assert.match(stdout, new RegExp(`cpu\\.page-faults +${seriesOf(recorded, 'cpu.page-faults').total} `));
  assert.ok(!stdout.includes('\u001b') && !stdout.includes('\u009b'));
  assert.deepEqual(await hwscopeJson(['delete', '--db', db, '1']), { deleted: 1 });
  assert.equal((await hwscope(['show', '--db', db, '1'])).code, 1);
});

test('record shows progress on a terminal only', async () => {
  const command = `'${binary}' record -e sys.mem_used --duration 700ms`;
  const { stdout } = await start('script', ['-qec', command, '/dev/null']).done;
  assert.match(stdout, /Recording session 1: .* samples/);
  assert.equal((await start('sh', ['-c', command]).done).stderr, '');
});

test('serve --detach returns once the server answers, or with its error', async (t) => {
  const { url, pid } = await hwscopeJson(['serve', '--detach', '--listen', '127.0.0.1:0']);
  t.after(() => process.kill(pid));
  assert.equal((await fetch(`${url}api/v1/sessions`)).status, 200);
  const second = await hwscope(['serve', '--detach', '--listen', new URL(url).host]);
  assert.equal(second.code, 1);
  assert.match(second.stderr, /in use/);
});
