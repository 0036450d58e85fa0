// Running the real binary from node:test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const sourceFolder = fileURLToPath(new URL('../..', import.meta.url));
export const buildFolder = resolve(process.env.HWSCOPE_BUILD ?? join(sourceFolder, 'build/native'));
export const binary = join(buildFolder, 'hwscope');

export const isSanitized = /^HWSCOPE_SANITIZE:STRING=./m.test(readFileSync(join(buildFolder, 'CMakeCache.txt'), 'utf8'));

/** The built tests/programs/NAME.c. */
export const program = (name) => join(buildFolder, 'tests/programs', name);

const folders = [];
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that goes when this process exits. */
export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), 'hwscope-test-')));
  return folders.at(-1);
}

/** The path of a store that does not exist yet. */
export const newStore = () => join(scratch(), 'sessions.db');

/** Starts a program. `output` fills as it prints; `done` gives {code, signal, stdout, stderr}. */
export function start(file, args, { env, ...options } = {}) {
  const child = spawn(file, args, { ...options, env: { ...process.env, XDG_DATA_HOME: scratch(), ...env } });
  children.add(child);
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = once(child, 'close').then(([code, signal]) => {
    children.delete(child);
    // A sanitizer exits with 1, as a gate that trips does, so a test of the exit code alone could miss it.
    assert.doesNotMatch(output.stderr, /^(==\d+==ERROR|WARNING): \w+Sanitizer|: runtime error: /m, output.stderr);
    return { code, signal, ...output };
  });
  return { child, output, done };
}

export const hwscope = (args, options) => start(binary, args, options).done;

/** Runs a command with --json, which must succeed, and gives its document. */
export async function hwscopeJson([command, ...args], options) {
  const { code, stdout, stderr } = await hwscope([command, '--json', ...args], options);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

/** Asks until the answer is truthy, and gives it. */
export async function until(ask, what = String(ask)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Starts `hwscope serve` on a free loopback port, `under` a launcher if one is given. Call stop() when done, as in t.after(server.stop). */
export async function serve({ db = newStore(), args = [], listen = '127.0.0.1:0', under = [], ...options } = {}) {
  const [file, ...words] = [...under, binary, 'serve', '--listen', listen, '--db', db, ...args];
  const running = start(file, words, options);
  const { child, output, done } = running;
  await until(() => output.stdout.includes('\n') || child.exitCode !== null, 'the URL');
  const url = output.stdout.match(/http:\/\/[^\s/]+/)?.[0];
  assert.ok(url, output.stderr);

  /** Gives {status, headers, body}, the body parsed if it is JSON. */
  async function request(method, path, body) {
    const response = await fetch(`${url}/api/v1${path}`, { method, body: body && JSON.stringify(body) });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** The same for a request that must succeed: gives the body. */
  async function api(method, path, body) {
    const answer = await request(method, path, body);
    assert.ok(answer.status < 300, `${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  /** Ends the server, which must exit with 0: a sanitizer's report gives another code. */
  async function stop() {
    const wasSignalled = child.killed;
    child.kill('SIGTERM');
    const ended = await done;
    const wasKilled = wasSignalled && ended.signal === 'SIGKILL';
    assert.ok(wasKilled || ended.code === 0, `the server ended with ${ended.code ?? ended.signal}:\n${ended.stderr}`);
    return ended;
  }

  return { ...running, url, db, request, api, stop };
}

/** The entry of `document.series` so named, which must be there. */
export function seriesOf(document, name) {
  const series = document.series.find((entry) => entry.name === name);
  assert.ok(series, `no ${name} among ${document.series.map((entry) => entry.name)}`);
  return series;
}
