// The main flows and the reports, again in Firefox. Its driver can neither save downloads nor read the clipboard.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { findFirefox } from '../support/browser.mjs';
import { start } from '../support/hwscope.mjs';

const version = parseInt((await start(findFirefox(), ['--version']).done).stdout.match(/\d+/));
if (version <= 140) {
  console.log(`Playwright cannot drive Firefox ${version}: install the newer one from Debian's security updates`);
  process.exit(77);
}

/** By file, how the tests' names begin. */
const MAIN_TESTS = {
  live: ['the keyboard alone records', 'counters are searched'],
  sessions: ['a dragged range', 'names, tags and notes'],
  compare: ['choosing two sides', "a comparison's report", "a session's report"],
};

for (const [file, names] of Object.entries(MAIN_TESTS))
  test(`${file}: ${names.join('; ')}`, async () => {
    const path = fileURLToPath(new URL(`${file}.test.mjs`, import.meta.url));
    const args = ['--test-reporter=tap', ...names.map((name) => `--test-name-pattern=^${name}`), path];
    const env = { HWSCOPE_BROWSER: 'firefox', NODE_TEST_CONTEXT: undefined };
    const { code, stdout, stderr } = await start(process.execPath, args, { env }).done;
    assert.deepEqual([code, Number(stdout.match(/^# pass (\d+)/m)?.[1])], [0, names.length], stdout + stderr);
  });
