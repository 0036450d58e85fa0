// The Compare page and the offline reports.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { gauge, storeDescribed } from '../support/described.mjs';
import { hwscopeJson, scratch, serve, until } from '../support/hwscope.mjs';

const HOSTILE = '</script><img src=x onerror=alert(1)>';

/** Each run begins its level 200 ms later than the one before, and does 1% more. */
const run = (name, load, place) => ({
  name,
  simulated: true,
  length: 3000,
  conditions: { charging: load > 1000 ? 'yes' : 'no' },
  markers: [[200 * (place + 1), 'level']],
  series: {
    'app.rss': gauge(5e8, 'bytes'),
    'gpu.util': gauge(95),
    'cpu.page-faults': (t) => (t < 200 * (place + 1) ? 0 : load * (1 + place / 100)),
  },
});
const db = await storeDescribed([0, 1, 2].flatMap((place) => [run('before', 1000, place), run(HOSTILE, 2000, place)]));
const server = await serve({ db });
const browser = await launch();
after(() => Promise.all([browser.close(), server.stop()]));

/** With no network. Its content security policy makes a console error of any request. */
async function openReport(t, path, options) {
  const page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  t.after(() => page.close().then(() => assert.deepEqual(problems, [])));
  await page.goto(pathToFileURL(path).href);
  return page;
}

const firstRow = (page) => page.getByRole('region', { name: 'Changes', exact: true }).locator('tbody tr').first();

/** Waits until the first chart's lines start at these values, as Chart.js holds them. */
const chartStartsAt = (page, values) =>
  page.waitForFunction((expected) => {
    const canvas = document.querySelector('.overlaid canvas');
    canvas?.scrollIntoView();
    const lines = (canvas && globalThis.Chart.getChart(canvas)?.data.datasets) ?? [];
    return lines.map(({ data }) => data.find(({ y }) => y !== null)?.y.toFixed(0)).join() === expected;
  }, values.join());

test('choosing two sides shows the change on top, and a marker aligns the charts in a URL that can be shared', async (t) => {
  const page = await openPage(t, browser, `${server.url}/#/compare`);
  await page.getByRole('button', { name: 'before as base' }).click();
  await page.locator('.choices .primary').waitFor();
  await assertAccessible(page);
  await page.getByRole('button', { name: `${HOSTILE} as new` }).click();
  assert.match(await firstRow(page).innerText(), /cpu\.page-faults\s+\+100%\s+▲ higher/);
  assert.equal(await firstRow(page).locator('.runs .dot').count(), 6);
  assert.match(await page.locator('.warnings').innerText(), /charging state differs/);
  await page.getByText('Simulated', { exact: true }).waitFor();
  await chartStartsAt(page, [0, 0]);

  await page.locator('[name=from]').selectOption('level');
  await chartStartsAt(page, [10_100, 20_200]);
  await page.getByLabel('gpu.util', { exact: true }).uncheck();
  await assertAccessible(page);

  const shared = await openPage(t, browser, page.url(), { viewport: { width: 400, height: 800 }, colorScheme: 'dark' });
  await chartStartsAt(shared, [10_100, 20_200]);
  assert.deepEqual(await shared.locator('.overlaid h3').allInnerTexts(), ['cpu.page-faults', 'app.rss']);
  await assertFitsWidth(shared);
  await assertAccessible(shared);
});

test('rules are judged on the page, and a side that is not there says so', async (t) => {
  const url = `${server.url}/#/compare?base=1,3,5&new=2,4,6`;
  const page = await openPage(t, browser, url, { expectedErrors: /404/ });
  await page.getByLabel('Fail if').fill('page-faults>+5%; rss>1GB');
  await page.keyboard.press('Enter');
  await page.locator('.gate').waitFor();
  assert.deepEqual(await page.locator('.gate .badge').allInnerTexts(), ['fail', 'fail', 'pass']);
  await page.goto(`${server.url}/#/compare?base=befor&new=2`);
  assert.match(await page.getByRole('alert').innerText(), /did you mean before/);
});

test("a comparison's report downloads, and opens offline with its charts", async (t) => {
  const page = await openPage(
    t,
    browser,
    `${server.url}/#/compare?base=before&new=2,4,6&from=level&series=page-faults,x=rss/2`,
  );
  await page.getByRole('button', { name: 'Share' }).click();
  // Firefox's driver cannot hand over a download, so the link that the page follows is fetched here.
  await page.evaluate(
    () =>
      (HTMLAnchorElement.prototype.click = function () {
        globalThis.followed = this.href;
      }),
  );
  await page.getByText('Download the report').click();
  const path = join(scratch(), 'comparison.html');
  writeFileSync(path, await (await fetch(await until(() => page.evaluate(() => globalThis.followed)))).text());

  const report = await openReport(t, path);
  assert.match(await firstRow(report).innerText(), /cpu\.page-faults\s+\+100%/);
  assert.ok((await report.locator('.side.new').innerText()).includes(HOSTILE));
  assert.deepEqual(await report.locator('.overlaid h3').allInnerTexts(), ['cpu.page-faults', 'user.x']);
  await chartStartsAt(report, [10_100, 20_200]);
  await assertAccessible(report);
});

test("a session's report opens offline with its diagnosis, charts and statistics", async (t) => {
  const path = join(scratch(), 'report.html');
  await hwscopeJson(['export', '--db', db, '2', '-o', path]);
  const report = await openReport(t, path, { viewport: { width: 400, height: 900 } });
  assert.equal(await report.locator('h1').innerText(), HOSTILE);
  assert.match(await report.title(), /simulated/);
  assert.equal(await report.locator('.verdict').innerText(), 'GPU bound');
  assert.match(await report.getByRole('region', { name: 'Statistics' }).innerText(), /app\.rss\D+500/);
  await report.waitForFunction(() =>
    Object.values(globalThis.Chart.instances).some(({ data }) => data.datasets[0]?.data.some(({ y }) => y === 95)),
  );
  await assertFitsWidth(report);
  await assertAccessible(report);
});
