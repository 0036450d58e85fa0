import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { operationsOf } from '../../web/api-page/description.js';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { serve } from '../support/hwscope.mjs';
import { tokenOf } from '../support/wire.mjs';

const browser = await launch();
after(() => browser.close());

test('the API page shows every route with a command that can be copied and run', async (t) => {
  const server = await serve();
  const page = await openPage(t, browser, `${server.url}/#/api`);
  t.after(server.stop);
  const now = page.locator('#getNow');
  await now.locator('summary').click();
  const paths = operationsOf(await server.api('GET', '/openapi.json')).map(({ path }) => path);
  assert.deepEqual((await page.locator('.api-path').allTextContents()).sort(), paths.sort());
  assert.ok(await page.locator('.api-path').evaluateAll((all) => all.every((one) => one.scrollWidth <= one.clientWidth)));

  await now.getByRole('button', { name: 'Copy the command' }).click();
  await page.getByText('Copied').waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, `curl '${server.url}/api/v1/now?series=sys.cpu_util,sys.mem_used'`);
  await now.getByRole('button', { name: 'Run' }).click();
  await now.getByText('"name": "sys.mem_used"').waitFor();

  await page.locator('details').evaluateAll((routes) => routes.forEach((route) => (route.open = true)));
  await assertAccessible(page);
  await page.setViewportSize({ width: 400, height: 800 });
  await assertFitsWidth(page);
});

test('with a token, the commands ask for it but do not hold it', async (t) => {
  const server = await serve({ args: ['--require-token'] });
  const token = await tokenOf(server);
  const page = await openPage(t, browser, `${server.url}/#token=${token}`);
  t.after(server.stop);
  await page.getByRole('link', { name: 'API' }).click();
  assert.match(await page.locator('#getDevice').textContent(), /curl -H "Authorization: Bearer \$HWSCOPE_TOKEN"/);
  assert.ok(!(await page.content()).includes(token));
});
