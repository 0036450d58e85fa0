// The pages in Chromium, against the real binary.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** Close it when done, as in after(() => browser.close()). */
export function launch(args = []) {
  const candidates = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, 'Chromium is not on PATH: install the package chromium');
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
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const problems = [];
  const complain = (text) => expectedErrors?.test(text) || problems.push(text);
  const checkOrigin = (address) =>
    new URL(address.replace(/^blob:/, '')).host === new URL(url).host || problems.push(`a request to ${address}`);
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
