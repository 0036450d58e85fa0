// What the dashboard's tests do and look at.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratch, until } from '../support/hwscope.mjs';

export const HOSTILE = '<img src=x onerror="alert(1)"> & "co"';

export const track = (page, title) =>
  page.locator('.track').filter({ has: page.getByRole('heading', { name: title, exact: true }) });
export const titles = (page) => page.locator('.track-title h3').allTextContents();
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const param = (page, key) => new URLSearchParams(new URL(page.url()).hash.split('?')[1]).get(key);

/** What Chart.js has drawn in a track: its time range and its first line's points. */
export async function drawn(page, title) {
  const canvas = track(page, title).locator('canvas');
  await canvas.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
  return canvas.evaluate((element) => {
    const chart = globalThis.Chart.getChart(element);
    return { from: chart?.scales.x.min, to: chart?.scales.x.max, points: chart?.data.datasets[0]?.data ?? [] };
  });
}

/** Moves the mouse to a share of the width of a track's data. */
export async function pointAt(page, title, share) {
  const area = track(page, title).locator('.overlay');
  await area.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
  const { x, y, width, height } = await area.boundingBox();
  await page.mouse.move(x + share * width, y + height / 2, { steps: 2 });
}

export async function drag(page, title, from, to) {
  await pointAt(page, title, from);
  await page.mouse.down();
  await pointAt(page, title, to);
  await page.mouse.up();
}

export async function choose(page, opener, item) {
  await press(page, opener);
  await page.getByRole('menuitem', { name: item }).click();
}

/** The file that `action` makes the browser save. */
export async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  const chunks = [];
  for await (const chunk of await download.createReadStream()) chunks.push(chunk);
  return { name: download.suggestedFilename(), bytes: Buffer.concat(chunks) };
}

/** Forwards a port to `server`, as adb does, through a cable that can be pulled. */
export async function cableTo(t, server) {
  const sockets = new Set();
  let isPlugged = true;
  const listener = createServer((near) => {
    if (!isPlugged) return near.destroy();
    const far = connect(new URL(server.url).port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  function pull() {
    isPlugged = false;
    for (const socket of sockets) socket.destroy();
  }
  t.after(() => listener.close() && pull());
  return { url: `http://127.0.0.1:${listener.address().port}`, pull, plug: () => (isPlugged = true) };
}

export const inDialog = (page, name) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
export const dialogGone = (page) => page.getByRole('dialog').waitFor({ state: 'detached' });
export const alert = (page, text) => page.getByRole('alert').filter({ hasText: text }).first().waitFor();

/** The values of a chart's first line, once it has some. */
export const valuesOf = (page, title) =>
  until(async () => {
    const values = (await drawn(page, title)).points.map(({ y }) => y).filter((y) => y !== null);
    return values.length > 0 && values;
  });

export async function addFormula(page, formula) {
  await page.keyboard.press('/');
  await page.getByLabel('Your own formula').fill(formula);
  await press(page, 'Apply');
  await dialogGone(page);
}

/** The address in the curl command that a chart's menu copies. */
export async function curlUrl(page, title) {
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (globalThis.copied = text)));
  await choose(page, `Menu of ${title}`, 'Copy as curl');
  return (await until(() => page.evaluate(() => globalThis.copied))).match(/'(.*)'$/)[1];
}

/** Saves the report that `action` downloads, and opens it in a new tab. */
export async function openedReport(page, action) {
  const path = join(scratch(), 'report.html');
  writeFileSync(path, (await saved(page, action)).bytes);
  const report = await page.context().newPage();
  await report.goto(pathToFileURL(path).href);
  return report;
}
