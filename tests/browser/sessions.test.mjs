import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { hwscopeJson, newStore, program, serve, until } from '../support/hwscope.mjs';
import { makeSessions } from '../support/stores.mjs';
import { choose, drag, drawn, HOSTILE, param, pointAt, press, saved, track } from './gestures.mjs';

const GPU = 'GPU utilisation';
const recorded = newStore();
const record = (name, ...args) => hwscopeJson(['record', '--db', recorded, '--name', name, ...args]);
const game = ['--simulate-gpu', 'G720', '-e', 'overview,gpu.overview', '--interval', '2ms'];
const [browser] = await Promise.all([
  launch(),
  record('game', ...game, '--duration', '6s').then(() => record(HOSTILE, '--', program('annotated'))),
]);
after(() => browser.close());

/** Each test gets its own copy of the two sessions. */
async function open(t, hash, options) {
  const db = newStore();
  copyFileSync(recorded, db);
  const server = await serve({ db });
  const page = await openPage(t, browser, `${server.url}/${hash}`, options);
  t.after(server.stop);
  return { server, page };
}

const lengthOf = ({ from, to }) => to - from;
const viewOnceDrawn = (page, isWanted) =>
  until(async () => {
    const chart = await drawn(page, GPU);
    return chart.points.length > 0 && isWanted(chart) && chart;
  });

test('all charts zoom together down to single samples, and back and reload keep the view', async (t) => {
  const { server, page } = await open(t, '#/sessions/1');
  const whole = await viewOnceDrawn(page, () => true);
  await pointAt(page, GPU, 0.7);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await viewOnceDrawn(page, (view) => lengthOf(view) < lengthOf(whole));
  await until(async () => lengthOf(await drawn(page, GPU)) < 200 || page.keyboard.press('w'));
  const close = await viewOnceDrawn(page, ({ from }) => Math.abs(from - parseFloat(param(page, 'view'))) < 0.01);
  const { series } = await server.api('GET', `/sessions/1/samples?series=gpu.util&from=${close.from}&to=${close.to}`);
  await viewOnceDrawn(page, ({ points }) => series[0].t.every((time) => points.some(({ x }) => x === time)));
  await until(async () => (await drawn(page, 'GPU queues')).from === close.from);
  assert.ok(await track(page, 'GPU queues').locator('.crosshair').isVisible());

  const isClose = ({ from }) => Math.abs(from - close.from) < 0.01;
  await page.reload();
  await viewOnceDrawn(page, isClose);
  await page.keyboard.press('d');
  await until(() => parseFloat(param(page, 'view')) > close.from + 1);
  await page.goBack();
  await viewOnceDrawn(page, isClose);
  await page.keyboard.press('0');
  await viewOnceDrawn(page, ({ from, to }) => from === whole.from && to === whole.to);
});

test("a dragged range gets the server's statistics and diagnosis, labelled as simulated", async (t) => {
  const { server, page } = await open(t, '#/sessions/1');
  await viewOnceDrawn(page, () => true);
  await drag(page, GPU, 0.6, 0.9);
  const [from, to] = (await until(() => param(page, 'select'))).split(',');
  const { title, findings } = await server.api('GET', `/sessions/1/diagnosis?from=${from}&to=${to}`);
  const panel = page.locator('.details.docked:not([aria-busy])');
  assert.match(title, /GPU bound/);
  await panel.locator('.verdict', { hasText: title }).waitFor();
  assert.deepEqual(
    await panel.locator('.finding h3').allTextContents(),
    findings.map((finding) => finding.title),
  );
  assert.match(await panel.getByRole('row', { name: 'gpu.bandwidth' }).textContent(), /[MG]B\/s\d/);
  assert.ok(await panel.getByText('Simulated').isVisible());
  await assertAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('heading', { name: 'Whole session' }).waitFor();
});

test('a chart is offered as PNG, as CSV and as a curl command that works', async (t) => {
  const { page } = await open(t, '#/sessions/1');
  await viewOnceDrawn(page, () => true);
  const picture = await saved(page, () => choose(page, `Menu of ${GPU}`, 'Save as PNG'));
  assert.deepEqual([picture.name, picture.bytes.toString('latin1', 1, 4)], ['GPU-utilisation-simulated.png', 'PNG']);
  const table = await saved(page, () => choose(page, `Menu of ${GPU}`, 'Save as CSV'));
  assert.match(table.bytes.toString(), /^"gpu\.util",[\d.]+,[\d.]+,.*,true\r$/m);
  await choose(page, `Menu of ${GPU}`, 'Copy as curl');
  await page.getByText('Copied').waitFor();
  const [, url] = (await page.evaluate(() => navigator.clipboard.readText())).match(/^curl '(.*)'$/);
  assert.equal((await (await fetch(url)).json()).series[0].name, 'gpu.util');
});

test('a formula is added to a stored session, and a wrong one is refused with its reason', async (t) => {
  const { server, page } = await open(t, '#/sessions/1', { expectedErrors: /status of 4\d\d.*nonesuch/ });
  await press(page, 'Charts');
  await page.getByLabel('Your own formula').fill('idle = 100 - nonesuch');
  await press(page, 'Apply');
  await page
    .getByRole('alert')
    .getByText(/nonesuch/)
    .waitFor();
  await page.getByLabel('Your own formula').fill('idle = 100 - gpu.util');
  await press(page, 'Apply');
  await page.getByRole('cell', { name: 'user.idle' }).waitFor();
  await page.reload();
  await until(async () => (await drawn(page, 'idle')).points.length > 0);
  await page.goto(`${server.url}/?again#/sessions/1?add=x=nonesuch`);
  await page
    .getByRole('alert')
    .getByText(/nonesuch/)
    .waitFor();
  await viewOnceDrawn(page, () => true);
});

test('spans get lanes and a table, at 400 px too', async (t) => {
  const { server, page } = await open(t, '#/sessions/2', { viewport: { width: 400, height: 800 } });
  const { spans } = await server.api('GET', '/sessions/2/summary');
  await page.getByRole('img', { name: 'Spans and kernels over time' }).waitFor();
  const table = page.getByRole('region', { name: 'Spans and kernels' });
  await table.waitFor();
  const names = await table.locator('td:first-child').evaluateAll((cells) => cells.map((cell) => cell.firstChild.data));
  assert.deepEqual(
    names,
    spans.map(({ name }) => name),
  );
  await assertFitsWidth(page);
  await assertAccessible(page);
});

test('many CPUs become a heat map that names the row under the pointer', async (t) => {
  const { server, page } = await open(t, '#/sessions');
  await page.goto(`${server.url}/#/sessions/${await makeSessions(server.db, '-s 100 -v')}`);
  await until(async () => {
    await pointAt(page, 'CPU cycles by CPU', 0.02);
    return /cpu\d+[\d.]+ [kMG] cycles\/s/.test(await page.locator('.tooltip').textContent());
  });
  await page.getByRole('img', { name: 'Histogram of frame times' }).waitFor();
});

test('names, tags and notes are edited and searched, and stay text', async (t) => {
  const { page } = await open(t, '#/sessions', { viewport: { width: 400, height: 800 } });
  const names = () => page.locator('tbody a').allTextContents();
  await page.getByRole('row', { name: /game/ }).getByText('Simulated').waitFor();
  assert.deepEqual(await names(), [HOSTILE, 'game']);
  await press(page, 'Edit game');
  await page.getByLabel('Name', { exact: true }).fill('level 3');
  await page.getByLabel('Tags').fill('vulkan, <b>hot</b>');
  await page.getByLabel('Notes').fill(`Shadows off ${HOSTILE}`);
  await press(page, 'Save');
  await page.getByText('<b>hot</b>').waitFor();
  await assertFitsWidth(page);
  await assertAccessible(page);
  await page.getByLabel('Search sessions').fill('SHADOWS');
  await until(async () => (await names()).join() === 'level 3');
  await page.reload();
  await until(async () => (await names()).join() === 'level 3');
  assert.equal(await page.locator('main img, main td b').count(), 0);
  // The list's own refresh may come before the typing has settled.
  await page.getByLabel('Search sessions').evaluate((box) => (box.value = 'nowhere'));
  await page.getByText('No session matches').waitFor();
  assert.match(await page.evaluate(() => location.hash), /search=nowhere/);
});

test('deleting asks first, and an exported session comes back by import, once', async (t) => {
  const { server, page } = await open(t, '#/sessions', { expectedErrors: /status of 4\d\d.*import/ });
  const count = async () => (await server.api('GET', '/sessions')).sessions.length;
  const upload = (name, buffer) =>
    page.locator('input[type=file]').setInputFiles({ name, buffer, mimeType: 'application/octet-stream' });
  const file = await saved(page, () => choose(page, 'Export game', 'hwscope file'));
  await press(page, 'Delete game');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  assert.equal(await count(), 2);
  await press(page, 'Delete game');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('link', { name: 'game' }).waitFor({ state: 'detached' });

  await upload(file.name, file.bytes);
  await page.getByRole('link', { name: 'game' }).waitFor();
  await upload(file.name, file.bytes);
  await page.getByText('is here already').waitFor();
  // Dropped on the empty space under the list.
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['not a session'], 'holiday.jpg'));
    document.documentElement.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await page.getByRole('alert').getByText('Cannot import holiday.jpg').waitFor();
  assert.equal(await count(), 2);
});

test('two chosen sessions open in Compare, and a missing one says so', async (t) => {
  const { server, page } = await open(t, '#/sessions', { expectedErrors: /404.*sessions\/99/ });
  await page.getByLabel('Choose game').check();
  await page.getByLabel(`Choose ${HOSTILE}`).check();
  await press(page, 'Compare');
  await page.getByRole('dialog').getByRole('button', { name: 'Compare' }).click();
  await page.waitForURL(/#\/compare\?base=1&new=2/);
  await page.goto(`${server.url}/#/sessions/99`);
  await page.getByRole('alert').getByText(/99/).waitFor();
});
