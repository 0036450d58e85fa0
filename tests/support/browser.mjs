// The pages in Chromium, or with HWSCOPE_BROWSER=firefox in Firefox, against the real binary.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';

const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

export const isFirefox = () => process.env.HWSCOPE_BROWSER === 'firefox';

/** The first name is that of Debian's package. */
function findProgram(...names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return candidates.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH: install the package of that name`);
}

export const findFirefox = () => findProgram('firefox-esr', 'firefox');

/** Close it when done, as in after(() => browser.close()). */
export function launch(args = []) {
  // This channel drives a stock Firefox, by WebDriver BiDi.
  if (isFirefox()) return firefox.launch({ channel: 'moz-firefox', executablePath: findFirefox() });
  const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');
  return chromium.launch({ executablePath, args: [...OFFLINE, '--no-first-run', ...args] });
}

/**
 * Opens `url` in a fresh profile, which is closed with test `t`. That test fails on an exception or console
 * error that does not match `expectedErrors`, and on any request to another origin. Other options are
 * Playwright's for a context.
 */
export async function openPage(t, browser, url, { expectedErrors, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    permissions: isFirefox() ? [] : ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(Number(process.env.HWSCOPE_PATIENCE_MS ?? 60_000));
  const problems = [];
  const complain = (text) => expectedErrors?.test(text) || problems.push(text);
  const checkOrigin = (address) =>
    ['', new URL(url).host].includes(new URL(address.replace(/^blob:(null)?/, ''), 'file:').host) ||
    problems.push(`a request to ${address}`);
  context.on(
    'console',
    (message) => message.type() === 'error' && complain(`${message.text()} ${message.location().url}`),
  );
  context.on('weberror', (error) => complain(error.error().stack));
  context.on('request', (request) => checkOrigin(request.url()));
  context.on('page', (page) => page.on('websocket', (socket) => checkOrigin(socket.url())));
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Fails on any serious or critical finding of axe-core. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
    [],
  );
}

export async function assertFitsWidth(page) {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(excess <= 0, `the page is ${excess} px wider than the window`);
}
