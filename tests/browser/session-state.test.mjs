// A session's page, its exports and its report show what their headings say.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch, openPage } from '../support/browser.mjs';
import { gauge, storeDescribed } from '../support/described.mjs';
import { serve, until } from '../support/hwscope.mjs';
import { makeSessions } from '../support/stores.mjs';
import {
  addFormula,
  alert,
  choose,
  curlUrl,
  dialogGone,
  drag,
  openedReport,
  param,
  press,
  saved,
  titles,
  valuesOf,
} from './gestures.mjs';

const GPU = 'GPU utilisation';
const many = Object.fromEntries(
  Array.from({ length: 20 }, (_, index) => [`prog.n${index}`, gauge(index + 1, 'bytes')]),
);
const db = await storeDescribed([
  {
    name: 'game',
    length: 6000,
    lost: { spans: 200, frames: 1 },
    markers: [
      [1000, 'menu'],
      [3000, 'throttling began'],
    ],
    series: {
      'gpu.util': gauge((t) => (t < 3000 ? 97 : 20)),
      'gpu.MaliExtBusRdStallRate': gauge(3, '%', { estimated: true }),
      'cpu.page-faults': (t) => 1000 + t,
      'cpu.context-switches': { unit: 'switches', values: 123_456_789 },
      'cl.bytes_peak': { unit: 'bytes', values: 1000, no_rate: true },
      'app.cpu_time': { unit: 'ns', values: 9e7 },
      'app.cpu_time@tid7': { unit: 'ns', values: 1e7 },
      'app.cpu_time@tid8': { unit: 'ns', values: 5e7 },
      ...many,
    },
    spans: [[100, 900, 'load', { thread: 7 }]],
  },
]);
const [browser, server] = await Promise.all([launch(), serve({ db })]);
after(() => browser.close().then(server.stop));

const open = (t, query = '', options = {}) =>
  openPage(t, browser, `${server.url}/#/sessions/1${query}`, { viewport: { width: 1280, height: 900 }, ...options });
const figures = (page) => page.locator('.details:not([aria-busy])').getByRole('region', { name: 'Statistics' });

test('one bad formula in a link drops no other, and formulas use each other and can be redefined', async (t) => {
  const page = await open(t, '?add=b=a+1,bad=nonesuch*2,a=gpu.util*0', { expectedErrors: /status of 4\d\d.*summary/ });
  await alert(page, 'bad=nonesuch*2');
  assert.equal(param(page, 'add'), 'b=a+1,a=gpu.util*0');
  assert.deepEqual([...new Set(await valuesOf(page, 'b'))], [1]);
  await addFormula(page, 'a=gpu.util*0+5');
  await until(async () => (await valuesOf(page, 'b')).every((value) => value === 6));
  const { series } = await (await fetch(await curlUrl(page, 'b'))).json();
  assert.equal(series.find(({ name }) => name === 'user.b').value[0], 6);
  await addFormula(page, 'twice=page-faults*2');
  await figures(page)
    .getByRole('row', { name: /user\.twice.*\/s.* 474 k/ })
    .waitFor();
});

test("a link gives its sender's figures and charts, and names its session", async (t) => {
  const sender = await openPage(t, browser, `${server.url}/#/sessions/latest`);
  await valuesOf(sender, GPU);
  const asked = sender.waitForRequest(/summary\?from/);
  await drag(sender, GPU, 0.123, 0.789);
  const query = new URL((await asked).url()).search;
  await until(() => param(sender, 'select'));
  assert.match(sender.url(), /#\/sessions\/1\?/);

  const reader = await open(t);
  await choose(reader, `Menu of ${GPU}`, 'Remove');
  await Promise.all([
    reader.waitForRequest((request) => request.url().endsWith(`summary${query}`)),
    reader.goto(sender.url().replace('#', '?link#')),
  ]);
  assert.deepEqual(await titles(reader), await titles(sender));
});

test('after a failed request the headline has no diagnosis and no means of the selection before', async (t) => {
  const page = await open(t, '?select=0,2000', { expectedErrors: /status of 500/ });
  await page.locator('.verdict-line .verdict').waitFor();
  await page.route(/summary/, (route) => route.fulfill({ status: 500, json: { error: { message: 'broken' } } }));
  await drag(page, GPU, 0.6, 0.9);
  await alert(page, 'broken');
  assert.equal(await page.locator('.verdict-line .verdict').count(), 0);
  assert.equal(await page.locator('.tile[title="gpu.util"] b').textContent(), '–');
});

test('losses, estimates, amounts, cut samples and threads are shown as such, and totals fit at 1280 px', async (t) => {
  const page = await open(t, '?select=1050,1250');
  await page.locator('.ruler').getByText('1 frame, 200 spans lost').waitFor();
  await page.locator('.track', { hasText: 'GPU memory stalls' }).getByText('estimate', { exact: true }).waitFor();
  const row = (name) => figures(page).getByRole('row', { name }).innerText();
  assert.match(await row('cpu.page-faults'), /4\.20 k\s+2\.10 k to 6\.30 k/);
  assert.doesNotMatch(await row('cl.bytes_peak'), /\/s/);
  assert.equal(await figures(page).evaluate((region) => region.scrollWidth - region.clientWidth), 0);
  await page.keyboard.press('Escape');
  await page.getByRole('heading', { name: 'Whole session' }).waitFor();
  await figures(page).waitFor();
  const threads = await page.getByRole('region', { name: 'Threads' }).locator('tbody tr').allInnerTexts();
  assert.deepEqual(
    threads.map((text) => text.trim().replace(/\s+/g, ' ')),
    ['tid8 3 s', 'tid7 600 ms', 'other threads 1.80 s'],
  );
  await page.getByText(/of its own thread, or with \* of the whole process/).waitFor();
});

test('a span that the range cuts keeps its length and its counts', async (t) => {
  const page = await open(t, '?select=500,2000');
  const row = page.getByRole('region', { name: 'Spans and kernels' }).getByRole('row', { name: /^load/ });
  assert.match(await row.innerText(), /1 \(1 cut\)\s+400 ms\s+800 ms.*\s80 ms\s/s);
});

test("a chart's CSV starts with its first sample, and exports hold the page's formulas and charts", async (t) => {
  const page = await open(t, '?add=half=gpu.util/2&drop=cpu.page-faults&select=1000,2000');
  await valuesOf(page, GPU);
  const chart = await saved(page, () => choose(page, `Menu of ${GPU}`, 'Save as CSV'));
  assert.match(chart.bytes.toString().split('\r\n')[1], /^"gpu\.util",100,97,/);
  assert.match((await saved(page, () => choose(page, 'Export', 'as CSV'))).bytes.toString(), /user\.half/);
  const report = await openedReport(page, () => choose(page, 'Export', 'HTML report'));
  await report.getByRole('heading', { name: /^Selection: 0:01\.0+ to 0:02\.0+, 1 s of the session’s 6 s/ }).waitFor();
  assert.deepEqual(await titles(report), await titles(page));
  assert.equal((await valuesOf(report, 'half'))[0], 48.5);
});

test('a printed report has every chart, whole', async (t) => {
  const page = await open(t, '', { colorScheme: 'dark' });
  const report = await openedReport(page, () => choose(page, 'Export', 'HTML report'));
  await valuesOf(report, GPU);
  const printed = await report.evaluate(() => {
    dispatchEvent(new Event('beforeprint'));
    const charts = [...document.querySelectorAll('.track:has(.track-title) canvas')].map((canvas) => ({
      points: globalThis.Chart.getChart(canvas)?.data.datasets[0]?.data.length,
      cut: canvas.offsetWidth - canvas.parentElement.clientWidth,
      right: canvas.getBoundingClientRect().right - document.querySelector('main').offsetLeft,
    }));
    return { charts, theme: document.documentElement.dataset.theme };
  });
  assert.ok(printed.charts.length > 20);
  assert.deepEqual(
    printed.charts.filter(({ points, cut, right }) => !points || cut > 0 || right > 700),
    [],
  );
  assert.equal(printed.theme, 'light');
});

test("markers are renamed and deleted, and a user's marker throttles nothing", async (t) => {
  const page = await open(t, '?drop=gpu.util');
  const lastPixel = () =>
    page
      .locator('.ruler canvas')
      .evaluate((canvas) => canvas.getContext('2d').getImageData(canvas.width - 20, 1, 1, 1).data[3]);
  await valuesOf(page, 'Page faults');
  assert.equal(await lastPixel(), 0);
  await choose(page, 'Markers', 'Rename or delete');
  await page.getByLabel('Marker at 0:01.0').fill('main menu');
  await press(page, 'Delete throttling began');
  await press(page, 'Save');
  await dialogGone(page);
  assert.deepEqual(
    (await server.api('GET', '/sessions/1')).markers.map(({ text }) => text),
    ['main menu'],
  );
});

test('the longest frame, a worst frame and a bar of the histogram lead to their frames', async (t) => {
  const id = await makeSessions(db, '-s 20 -v');
  const { worst, histogram } = (await server.api('GET', `/sessions/${id}/summary`)).frames;
  const page = await openPage(t, browser, `${server.url}/#/api`);
  // Only an Android window has pauses.
  const pause = { start: 1000, end: 1300, ms: 300 };
  await page.route(/summary$/, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, frames: { ...json.frames, pauses: 2, longest_pause: pause } } });
  });
  await page.goto(`${server.url}/#/sessions/${id}`);
  await page.locator('.figures div', { hasText: /^Pauses2$/ }).waitFor();
  const clicks = [
    [page.getByRole('button', { name: 'Longest pause: 300 ms' }), pause],
    [page.getByRole('button', { name: /^Longest:/ }), worst[0]],
    [page.getByRole('group', { name: 'Worst frames' }).getByRole('button').nth(3), worst[3]],
    [page.locator('.histogram .filled').last(), histogram.at(-1)],
  ];
  for (const [target, { start, end }] of clicks) {
    await target.click();
    await until(() => param(page, 'select') === `${start},${end}`);
    const [from, to] = param(page, 'view').split(',').map(Number);
    assert.ok(from <= start && end <= to && to - from < 2000);
    await page.keyboard.press('Escape');
    await until(() => !param(page, 'select'));
  }
});

test('lanes name their threads, and draw summaries where there are too many spans', async (t) => {
  const spans = Array.from({ length: 4000 }, (_, index) => [index / 4, index / 4 + 0.2, 'tick', { thread: 7 }]);
  await storeDescribed([{ name: 'spans', series: { 'gpu.util': gauge(1) }, spans }], db);
  const page = await openPage(t, browser, `${server.url}/#/sessions`);
  await page.route(/events/, async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), threads: [{ tid: 7, name: 'RenderThread' }] } }),
  );
  await page.getByRole('link', { name: 'spans' }).click();
  await page.getByText('4,000 are drawn as summaries').waitFor();
  await page.locator('.lanes').getByText('RenderThread 7').waitFor();
});
