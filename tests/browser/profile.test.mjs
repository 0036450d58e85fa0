// Flame graphs, scheduling lanes and slow frames.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { hwscopeJson, program, serve, until } from '../support/hwscope.mjs';
import { storeStacks } from '../support/stacks.mjs';
import { choose, openedReport, param, press } from './gestures.mjs';

/** In the first second `draw` takes 60 ms and `solve` as much as is given; in the second a worker inflates. */
const run = (solving) => [
  [100, 1, 'main;draw;leaf', 60e6],
  [200, 1, 'main;solve;leaf', solving * 1e6],
  [[300, 400], 1, 'main;lock'],
  [1500, 2, 'work;inflate', 10e6],
];
const db = await storeStacks(2, run(30));
for (const solving of [31, 29, 120, 121, 119]) await storeStacks(2, run(solving), undefined, db);
const [browser, server] = await Promise.all([launch(), serve({ db })]);
after(() => browser.close().then(server.stop));

const open = (t, hash, options) => openPage(t, browser, `${server.url}/#/${hash}`, options);
const ROW_HEIGHT = 18;

/** Points at the flame graph, and gives the tooltip once it matches. */
function pointAtCall(page, share, row, pattern) {
  const canvas = page.getByRole('img', { name: 'Flame graph' });
  return until(async () => {
    await canvas.scrollIntoViewIfNeeded();
    const { x, y, width } = await canvas.boundingBox();
    await page.mouse.move(x + share * width, y + (row + 0.5) * ROW_HEIGHT, { steps: 2 });
    return pattern.test((await page.locator('.tooltip:visible').allTextContents()).join());
  }, `${pattern} in row ${row}`);
}

test('a flame graph is zoomed, searched, turned to callers, and filtered by range, thread and kind', async (t) => {
  const page = await open(t, 'sessions/1');
  await pointAtCall(page, 0.7, 2, /solve30 ms, 30% of all/);
  await page.mouse.down();
  await page.mouse.up();
  await pointAtCall(page, 0.1, 3, /leaf30 ms/);
  await press(page, 'Show all');
  await page.getByLabel('Search functions').fill('LEAF');
  await page.getByText('90% match').waitFor();
  await page.getByText('Table of functions').click();
  await assertAccessible(page);
  await press(page, 'leaf');
  await pointAtCall(page, 0.9, 1, /solve30 ms/);
  await press(page, 'Show all');
  await page.getByRole('combobox', { name: 'Thread' }).selectOption('2');
  await pointAtCall(page, 0.1, 2, /inflate10 ms, 100% of all/);
  await page.goto(`${server.url}/#/sessions/1?select=0,1000&kind=wait`);
  await page.getByRole('heading', { name: 'Functions of the selection' }).waitFor();
  await pointAtCall(page, 0.5, 2, /lock100 ms/);
});

test('a report has the flame graph, at 400 px too', async (t) => {
  const page = await open(t, 'sessions/1', { viewport: { width: 400, height: 800 } });
  const report = await openedReport(page, () => choose(page, 'Export', 'HTML report'));
  await pointAtCall(report, 0.1, 2, /draw60 ms/);
  await report.getByLabel('While').selectOption('wait');
  await pointAtCall(report, 0.1, 2, /lock100 ms/);
  await assertFitsWidth(report);
});

test("Compare names the function that changed, and its flame graph has the table's figures", async (t) => {
  const page = await open(t, 'compare?base=1,2,3&new=4,5,6&per=second');
  await page
    .getByRole('region', { name: 'Functions' })
    .getByRole('row', { name: /solve.*\+300%.*higher 15 ms\/s 60 ms\/s/ })
    .waitFor();
  await pointAtCall(page, 0.1, 2, /solve60(\.0)? ms\/s.*Base: 15(\.0)? ms\/s/);
  await page.getByLabel('Widths of').selectOption('Base');
  await pointAtCall(page, 0.1, 2, /draw30(\.0)? ms\/s.*New: 30(\.0)? ms\/s/);
});

test('a click on a slow frame shows its sentence, its threads and its functions, in a report too', async (t) => {
  await hwscopeJson(['record', '--db', db, '--explain', '--', program('planted'), '60', '1', 'work']);
  const { text, slow } = await server.api('GET', '/sessions/latest/explanations');
  const { start, end, thread, text: sentence } = slow.find(({ cause }) => cause === 'running') ?? slow[0];
  const page = await open(t, 'sessions/latest');
  const report = await openedReport(page, () => choose(page, 'Export', 'HTML report'));
  for (const one of [report, page]) {
    await one.getByRole('heading', { name: text }).waitFor();
    await one
      .locator('.slow-list button')
      .nth(slow.findIndex((frame) => frame.start === start))
      .click();
    await one.locator('.slow-detail').getByText(sentence).waitFor();
    await one.locator('.schedule .lane-labels div:first-child', { hasText: `${thread.name} ${thread.tid}` }).waitFor();
  }
  await until(() => param(page, 'select') === `${start},${end}`);
  await page.getByRole('heading', { name: 'Functions of this frame' }).waitFor();
  await page.getByText(/red is more than in a usual frame/).waitFor();
  await assertAccessible(page);
});

test("Live's switch records with explanations, and shows the profile meanwhile", async (t) => {
  const page = await open(t, `?counters=sys.cpu_util&pid=${process.pid}`);
  await page.getByLabel('Explain', { exact: true }).check();
  await page.reload();
  await press(page, 'Record');
  await page.getByRole('img', { name: 'Threads by state' }).waitFor();
  await pointAtCall(page, 0.5, 0, /all.*100% of all/);
  assert.equal((await server.api('GET', '/sessions/latest')).settings.explain, true);
  await press(page, 'Stop');
  await page.getByRole('region', { name: 'Profile' }).waitFor({ state: 'detached' });
});
