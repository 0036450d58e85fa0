// The page for the phone's own browser, which is another user and so needs the token.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PACKAGE, standInPhone, startGame } from '../support/android.mjs';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { serve, until } from '../support/hwscope.mjs';

const browser = await launch();
after(() => browser.close());

test('a single-use code opens large live numbers that follow the game', async (t) => {
  const phone = standInPhone();
  const game = await startGame({ argv0: PACKAGE });
  t.after(game.exit);
  // Only an ordinary window has a still screen.
  phone.set({ draws: 'window' });
  phone.draw(60);
  const server = await serve({ env: phone.env, args: ['--require-token', '--simulate-gpu', 'G710'] });
  t.after(server.stop);
  const token = await until(() => server.output.stdout.match(/token=([\w.~-]+)/)?.[1]);
  const headers = { Authorization: `Bearer ${token}` };
  const post = (path) => fetch(`${server.url}/api/v1${path}`, { method: 'POST', headers });
  const link = `${server.url}/phone/#code=${(await (await post('/codes')).json()).code}`;

  const page = await openPage(t, browser, link, { viewport: { width: 412, height: 260 }, expectedErrors: /WebSocket|net::ERR_/ });
  const shows = (name, pattern) => page.locator(`[title="${name}"] dd`, { hasText: pattern }).waitFor();
  await page.getByLabel('App').selectOption(PACKAGE);
  assert.equal(page.url(), `${server.url}/phone/`);
  await shows('frame.fps', /^60(\.0)?fps$/);
  await shows('sys.temp', /^43\.7°C$/);
  await page.getByText('Simulated').waitFor();
  phone.draw(0);
  phone.set({ thermalStatus: 3 });
  await shows('frame.fps', /^0fps$/);
  await shows('frame.time', /^–$/);
  await page.getByText('Throttled').waitFor();

  await assertAccessible(page);
  for (const [width, height] of [[412, 260], [240, 320], [915, 200], [412, 915]]) {
    await page.setViewportSize({ width, height });
    await assertFitsWidth(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight), `${width} x ${height}`);
  }

  phone.draw(120);
  await page.reload();
  await shows('frame.fps', /^120fps$/);

  const stranger = await openPage(t, browser, link, { expectedErrors: /401/ });
  await stranger.getByText('This link is used up').waitFor();

  await post('/sessions');
  await page.getByText('Recording').waitFor();
  await server.stop();
  await page.getByText('hwscope does not answer').waitFor();
});
