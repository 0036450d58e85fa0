// Every example in the README and the manual, run as it is written, each page in a home of its own.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import WebSocket from 'ws';
import { binary, buildFolder, hwscopeJson, program, scratch, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';

/** Lines that build, install, or need a phone or root, and the test that does the same. */
const ELSEWHERE = [
  [/^(deploy\/(run|build|release)|tests\/(run|bench\/run))/, 'tests/run'],
  [/^(adb|deploy\/android) ?/, 'tests/device/adb.test.mjs'],
  [/^(sudo|cmake -B) /, 'tests/install/package.test.mjs'],
  [/^cmake /, 'tests/library/product.test.mjs'],
  [/^prometheus /, 'tests/api/prometheus.test.mjs'],
];

/** A server is started and ended; a gate may give any verdict; this machine may lack a GPU or a PMU. */
const PRELUDE = `set -eo pipefail
curl() { command curl -q --fail-with-body --silent --show-error --noproxy '*' "$@" >/dev/null; }
hwscope() {
  if [ "$1" = serve ]; then
    kill "$("$HWSCOPE" "$@" --listen 127.0.0.1:0 --detach --json | grep -oP '"pid": ?\\K\\d+')"
    return
  fi
  local code=0
  "$HWSCOPE" "$@" 2>"$HOME/errors" || code=$?
  case "$code $*" in
  0*) ;;
  [13]*--fail-if*) ! grep '^hwscope:' "$HOME/errors" >&2 ;;
  3*) grep -qE 'GPU|Mali|PMU' "$HOME/errors" ;;
  *) false ;;
  esac || { echo "hwscope $* gave $code: $(cat "$HOME/errors")" >&2 && exit 1; }
}
`;

const blocksOf = (page) =>
  [...readFileSync(join(sourceFolder, page), 'utf8').matchAll(/^```(\w*)\n([^]*?)^```$/gm)]
    .map(([, language, code]) => ({ language, code }))
    .filter(({ language }) => language !== '');

/** A user who has recorded something before, has a program to measure, and has a server running. */
async function newUser(t) {
  const home = scratch();
  const env = { HOME: home, XDG_DATA_HOME: join(home, '.local/share'), HWSCOPE: binary };
  env.PATH = `${buildFolder}:${process.env.PATH}`;
  const db = join(env.XDG_DATA_HOME, 'hwscope/sessions.db');
  for (const name of ['benchmark', 'game']) symlinkSync(program('annotated'), join(home, name));
  // So far apart that `versus` is soon sure.
  symlinkSync('/bin/true', join(home, 'old'));
  writeFileSync(join(home, 'new'), '#!/bin/sh\nsleep 0.1\n', { mode: 0o755 });
  const counters = ['-e', 'overview,cpu.software', '--stacks', '--simulate-gpu', 'G710'];
  await hwscopeJson(['record', '--db', db, ...counters, '--', 'sh', '-c', 'seq 2000000 >/dev/null; sleep 2.2']);
  await output('mkdir', ['-p', 'baseline', 'app/build/intermediates/merged_native_libs'], { cwd: home });
  await output(binary, ['export', '1', '--db', db, '-o', join(home, 'baseline/first.hwscope')]);
  const server = await serve({ db });
  t.after(server.stop);
  return { home, env, local: (code) => code.replaceAll('localhost:8080', new URL(server.url).host) };
}

const runners = {
  async sh(code, { home, env, local }) {
    const lines = code.replaceAll('\\\n', '').split('\n');
    const script = lines.filter((line) => !ELSEWHERE.some(([pattern]) => pattern.test(line))).join('\n');
    await output('bash', ['-c', PRELUDE + local(script)], { cwd: home, env, stdio: ['ignore', 'pipe', 'pipe'] });
  },

  async c(code, { home }) {
    const whole = code.includes('int main') ? code : `#include <hwscope/hwscope.h>\nint main(void) {\n${code}}\n`;
    writeFileSync(join(home, 'example.c'), `void work(void) {}\nvoid run_network(void) {}\n${whole}`);
    const library = ['-I', join(sourceFolder, 'sampler/include'), join(buildFolder, 'sampler/libhwscope.a'), '-pthread'];
    await output('cc', ['-Wall', '-Werror', 'example.c', ...library, '-o', 'example'], { cwd: home });
    await output(join(home, 'example'), []);
  },

  async js(code, { local }) {
    const logged = [];
    const socket = new Function('WebSocket', 'console', `${local(code)}; return socket;`)(WebSocket, {
      log: (message) => logged.push(message),
    });
    await until(() => logged.some(({ type }) => type === 'batch'));
    socket.close();
  },
};

const pages = ['README.md', ...readdirSync(join(sourceFolder, 'docs')).map((name) => `docs/${name}`)];

describe('the examples', { concurrency: 4 }, () => {
  for (const page of pages.filter((name) => name.endsWith('.md') && blocksOf(name).length > 0))
    test(page, async (t) => {
      const user = await newUser(t);
      for (const { language, code } of blocksOf(page)) {
        assert.ok(runners[language], `nothing runs ${language}`);
        await runners[language](code, user);
      }
    });
});

test('an example that is wrong fails', async () => {
  const home = scratch();
  for (const line of ['hwscope show 7', 'hwscope record --no-such-option', 'hwscope compare a b --fail-if x']) {
    const { code } = await start('bash', ['-c', PRELUDE + line], { env: { HOME: home, HWSCOPE: binary } }).done;
    assert.equal(code, 1, line);
  }
});
