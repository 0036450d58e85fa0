// The list of sessions and the Compare page act on what they show.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertAccessible, launch, openPage } from '../support/browser.mjs';
import { gauge, storeDescribed } from '../support/described.mjs';
import { serve, until } from '../support/hwscope.mjs';
import { sql } from '../support/stores.mjs';
import { alert, choose, dialogGone, inDialog, openedReport, param, press, saved, valuesOf } from './gestures.mjs';

const run = (name, load) => ({
  name,
  length: 3000,
  markers: [
    [0, 'fight'],
    [1000, 'menu'],
    [2000, 'fight'],
  ],
  series: { 'cpu.page-faults': (t) => (t >= 1000 && t < 2000 ? 99_999 : load), 'app.rss': gauge(5e8, 'bytes') },
});
const tiny = (name) => ({ name, length: 100, series: { 'app.rss': gauge(1, 'bytes') } });
const db = await storeDescribed([
  ...[1, 2, 3].map((place) => run(`later-${place}`, 2000 + place)),
  ...[1, 2, 3].map((place) => run(`before-${place}`, 1000 + place)),
  ...[700, 1500, 1100].map((load) => run('noisy', load)),
  ...['hidden', 'junk a', 'junk b', 'ÜBUNG', 'noted'].map(tiny),
  ...Array.from({ length: 205 }, (_, index) => tiny(`filler ${index}`)),
]);
const [browser, server] = await Promise.all([launch(), serve({ db })]);
after(() => browser.close().then(server.stop));
// As if the baseline had been imported: it has the higher ids, but is older.
await sql(db, "UPDATE sessions SET started_at = '2001-01-01T00:00:00.000Z' WHERE id IN (4, 5, 6)");

const open = (t, hash, options) => openPage(t, browser, `${server.url}/#/${hash}`, options);
const names = (page) => page.locator('tbody a').allTextContents();
const gate = (page) => page.locator('.result:not([aria-busy]) .gate .badge');
const session = (id) => server.api('GET', `/sessions/${id}`);

async function search(page, text, ...expected) {
  await page.getByLabel('Search sessions').fill(text);
  await until(async () => (await names(page)).sort().join() === expected.join());
}

test('a choice that the search hides is shown and named before deleting, and one gone stops no other', async (t) => {
  const page = await open(t, 'sessions', { expectedErrors: /status of 404/ });
  await search(page, 'hidden', 'hidden');
  await page.getByLabel('Choose hidden').check();
  await search(page, 'junk', 'junk a', 'junk b');
  await page.getByLabel('Choose all').check();
  await press(page, 'Delete');
  assert.match(await page.getByRole('dialog').innerText(), /Delete 3 sessions.*junk b.*junk a.*hidden/s);
  await press(page, 'Cancel');
  await assertAccessible(page);
  await press(page, 'Drop hidden');
  await press(page, 'Delete');
  await server.api('DELETE', '/sessions/12');
  await inDialog(page, 'Delete');
  await dialogGone(page);
  const statuses = await Promise.all(
    [10, 11].map(async (id) => (await server.request('GET', `/sessions/${id}`)).status),
  );
  assert.deepEqual([statuses, param(page, 'chosen')], [[200, 404], null]);
});

test('Edit saves only what was changed, and says so before it replaces what changed elsewhere', async (t) => {
  const page = await open(t, 'sessions?search=noted');
  await press(page, 'Edit noted');
  await server.api('PATCH', '/sessions/14', { notes: 'theirs', tags: ['kept'] });
  await page.getByLabel('Tags').fill('mine');
  await press(page, 'Save');
  await dialogGone(page);
  const { notes, tags } = await session(14);
  assert.deepEqual([notes, tags], ['theirs', ['kept', 'mine']]);
  await press(page, 'Edit noted');
  await server.api('PATCH', '/sessions/14', { notes: 'theirs again' });
  await page.getByLabel('Notes').fill('mine');
  await press(page, 'Save');
  await alert(page, 'theirs again');
  assert.equal((await session(14)).notes, 'theirs again');
});

test('a file with a marker that its session lacks brings it; search finds ids and any case', async (t) => {
  const page = await open(t, 'sessions');
  await search(page, 'übung', 'ÜBUNG');
  const marker = await server.api('POST', '/sessions/13/markers', { text: 'new', t: 5 });
  const { name, bytes } = await saved(page, () => choose(page, 'Export ÜBUNG', 'hwscope file'));
  await server.api('DELETE', `/sessions/13/markers/${marker.id}`);
  await page.locator('input[type=file]').setInputFiles({ name, buffer: bytes, mimeType: 'application/octet-stream' });
  await page.getByText('has gained what was new').waitFor();
  assert.equal((await session(13)).markers[0].text, 'new');
  await search(page, '219', 'filler 204');
});

test('shift-click chooses a run of rows to tag, which Back keeps, and a new row moves no focus', async (t) => {
  const page = await open(t, 'sessions');
  await page.getByLabel('Choose filler 112').click();
  await page.getByLabel('Choose filler 110').click({ modifiers: ['Shift'] });
  const { y } = await page.getByRole('button', { name: 'Tag', exact: true }).boundingBox();
  assert.ok(y >= 0 && y < 100 && (await page.evaluate(() => scrollY)) > 1000);
  await press(page, 'Tag');
  await page.getByLabel('Tags to add').fill('batch');
  await press(page, 'Save');
  await dialogGone(page);
  assert.equal((await server.api('GET', '/sessions?search=batch')).sessions.length, 3);
  await page.getByRole('link', { name: 'filler 111' }).click();
  await page.getByRole('heading', { name: 'filler 111' }).waitFor();
  await page.goBack();
  await page.getByText('3 chosen').waitFor();
  await page.getByRole('button', { name: 'Delete filler 200' }).focus();
  await storeDescribed([tiny('newest')], db);
  await page.getByRole('link', { name: 'newest' }).waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), 'Delete filler 200');
  await press(page, 'Clear the choice');
  assert.equal(param(page, 'chosen'), null);
});

test('the sides are shown before comparing, the older as the base, and can be changed', async (t) => {
  const page = await open(t, 'sessions?chosen=1,2,3,4,5,6');
  await press(page, 'Compare');
  const checked = await page
    .getByRole('radio', { checked: true })
    .evaluateAll((all) => all.map((one) => one.ariaLabel));
  assert.deepEqual(checked, [
    ...[1, 2, 3].map((n) => `before-${n} as base`),
    ...[1, 2, 3].map((n) => `later-${n} as new`),
  ]);
  await page.getByLabel('later-1 as base').check();
  await inDialog(page, 'Compare');
  await page.waitForURL(/compare\?base=4,5,6,1&new=2,3$/);
});

test('Compare keeps all that is typed: through Enter, Tab and the first click on Share', async (t) => {
  const page = await open(t, 'compare?base=4,5,6&new=4,5,6', { expectedErrors: /status of 400/ });
  await page.getByLabel('New', { exact: true }).fill('1,2,3');
  await page.getByLabel('Fail if').fill('page-faults>+1%');
  await page.keyboard.press('Enter');
  await gate(page).getByText('fail').first().waitFor();
  assert.equal(param(page, 'new'), '1,2,3');
  await page.getByLabel('Series', { exact: true }).fill('page-faults,rss');
  await page.keyboard.press('Tab');
  await page.keyboard.type('rss>1GB', { delay: 20 });
  await press(page, 'Share');
  await page.getByRole('menuitem', { name: 'Copy the link' }).waitFor();
  await gate(page).getByText('pass').first().waitFor();
  assert.deepEqual([param(page, 'series'), param(page, 'fail_if')], ['page-faults,rss', 'rss>1GB']);
});

test("a link's rules all survive a click, with their pluses, and scenes=false is not ticked", async (t) => {
  const page = await open(t, 'compare?base=4,5,6&new=1,2,3&fail_if=page-faults>+1%&fail_if=rss>1GB&scenes=false');
  await page.getByLabel('app.rss', { exact: true }).uncheck();
  assert.equal(await page.getByLabel('Scene by scene').isChecked(), false);
  await page.getByLabel('Counts').selectOption('total');
  const reader = await openPage(t, browser, page.url());
  await gate(reader).first().waitFor();
  assert.deepEqual(await gate(reader).allInnerTexts(), ['fail', 'fail', 'pass']);
  assert.deepEqual(await reader.locator('.gate code').allInnerTexts(), ['page-faults>+1%', 'rss>1GB']);
  const report = await openedReport(reader, () => choose(reader, 'Share', 'Download the report'));
  await valuesOf(report, 'cpu.page-faults');
  assert.deepEqual(await report.locator('.overlaid h3').allInnerTexts(), ['cpu.page-faults']);
});

test("a recurring scene's chart has only that scene, and its markers", async (t) => {
  const page = await open(t, 'compare?base=4&new=1&scene=fight');
  assert.deepEqual([...new Set(await valuesOf(page, 'cpu.page-faults'))], [10_010]);
  const named = await page
    .locator('.overlaid canvas')
    .first()
    .evaluate((canvas) => {
      const texts = [];
      canvas.getContext('2d').fillText = (text) => texts.push(text);
      globalThis.Chart.getChart(canvas).draw();
      return texts.filter((text) => /fight|menu/.test(text));
    });
  assert.deepEqual(named, ['fight', 'fight', 'fight', 'fight']);
});

test('a wrong range leaves the lists to correct it, and a gate that cannot decide says so', async (t) => {
  const query = 'base=4,5,6&new=noisy&from=nonesuch&to=menu&fail_if=page-faults>+5%';
  const page = await open(t, `compare?${query}`, { expectedErrors: /status of 4/ });
  await alert(page, 'nonesuch');
  await page.locator('[name=from]').selectOption('fight');
  await page.getByText(/This is no pass\. About \d+ runs/).waitFor();
  assert.deepEqual(await gate(page).allInnerTexts(), ['undecided', 'undecided']);
});

test('the chooser reaches every name', async (t) => {
  const page = await open(t, 'compare');
  await page.getByLabel('Search sessions').fill('LATER-1');
  await press(page, 'later-1 as base');
  await page.getByLabel('Search sessions').fill('');
  await page.getByRole('button', { name: /^Show more/ }).click();
  await press(page, 'later-2 as new');
  await page.locator('.sides').waitFor();
  assert.deepEqual([param(page, 'base'), param(page, 'new')], ['1', '2']);
});
