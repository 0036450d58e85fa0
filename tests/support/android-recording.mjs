// Recording on a stand-in phone.
import assert from 'node:assert/strict';
import { chmodSync, chownSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newName, standInPhone, startGame } from './android.mjs';
import { binary, hwscope, hwscopeJson, newStore, program, start, until } from './hwscope.mjs';

const [SHELL_UID, APP_UID] = [2000, 10234];

export const assertNear = (value, expected, share) =>
  assert.ok(Math.abs(value - expected) <= Math.abs(expected) * share, `${value} is not within ${share * 100}% of ${expected}`);
export const messagesOf = ({ session }) => session.messages.map(({ message }) => message).join('\n');

/** Empty once the process has gone. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

const childrenOf = (parent) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => procFile(pid, 'status').includes(`\nPPid:\t${parent}\n`));

/** Records until stop(), which gives the summary. Tests run side by side, so each has a process of its own name. */
export function record(phone, app, counters, run = (args) => start(binary, args, { env: phone.env }), db = newStore()) {
  const { child, output, done } = run(['record', '--json', '--db', db, ...(app ? ['--app', app] : []), ...counters]);
  const count = (word) => phone.calls().filter((call) => call.join(' ').includes(word)).length;
  return {
    relay: () => childrenOf(child.pid).find((pid) => procFile(pid, 'cmdline').includes('\0relay\0')),
    kill: () => child.kill('SIGKILL') && done,
    /** The summary between two times in ms. */
    show: (from, to) => hwscopeJson(['show', '1', '--db', db, '--from', `${from}ms`, '--to', `${to}ms`]),
    /** Waits until the summary so far satisfies `holds`. */
    shows: (holds) =>
      until(async () => {
        const { code, stdout } = await hwscope(['show', '1', '--json', '--db', db]);
        assert.equal(child.exitCode, null, output.stderr);
        return (code === 0 && (await holds(JSON.parse(stdout)))) || sleep(250);
      }, String(holds)),
    /** Another command's document about the session. */
    ask: (command, ...options) => hwscopeJson([command, '1', '--db', db, ...options]),
    mark: (text) => hwscopeJson(['mark', text, '--db', db]),
    /** Waits until tools have been run with `word` so many more times. */
    async after(times, word = '--latency') {
      const wanted = count(word) + times;
      await until(() => assert.equal(child.exitCode, null, output.stderr) ?? count(word) >= wanted, word);
    },
    async stop() {
      child.kill('SIGINT');
      const { code, stdout, stderr } = await done;
      assert.equal(code, 0, stderr);
      return JSON.parse(stdout);
    },
  };
}

const paranoid = '/proc/sys/kernel/perf_event_paranoid';
export const skip =
  (process.getuid() !== 0 && 'needs root, to give hwscope and the app different users') ||
  (!(existsSync(paranoid) && Number(readFileSync(paranoid, 'utf8')) <= 2) && 'needs perf_event_paranoid of 2 or less');

/** hwscope runs as the shell and the game as an app, so the kernel really refuses one the other's counters. */
export async function lockedDown(appType, scene) {
  const [phone, argv0] = [standInPhone({ appType, ...scene }), newName()];
  const at = (name) => join(phone.folder, name);
  for (const [name, uid] of Object.entries({ app: APP_UID, shell: SHELL_UID })) {
    mkdirSync(at(name), 0o700);
    chownSync(at(name), uid, uid);
  }
  for (const [name, file] of Object.entries({ hwscope: binary, game: program('game') })) {
    copyFileSync(file, at(name));
    chmodSync(at(name), 0o755);
  }
  // The right to change user, which the real run-as has as a file capability.
  const asShell = [`--reuid=${SHELL_UID}`, `--regid=${SHELL_UID}`, '--clear-groups'];
  asShell.push('--inh-caps=+setuid,+setgid', '--ambient-caps=+setuid,+setgid', at('hwscope'));
  const run = (args) => start('setpriv', [...asShell, ...args], { env: phone.env, cwd: phone.folder });
  const route = async () => JSON.parse((await run(['info', '--json', '--app', argv0]).done).stdout).android.cpu_route;
  return {
    phone,
    run: (args) => run([...args, '--app', argv0, '--db', at('shell/sessions.db')]).done,
    route,
    newGame: () => startGame({ file: at('game'), argv0, uid: APP_UID, gid: APP_UID }),
    record: (...options) => record(phone, argv0, options, run, at('shell/sessions.db')),
  };
}
