import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PACKAGE, standInPhone, startGame } from '../support/android.mjs';
import { assertAccessible, assertFitsWidth, launch, openPage } from '../support/browser.mjs';
import { serve, until } from '../support/hwscope.mjs';
import { cableTo, choose, drag, drawn, HOSTILE, param, press, saved, titles, track } from './gestures.mjs';

const browser = await launch();
after(() => browser.close());

const CPU = 'CPU utilisation';
const SIMULATED = ['--simulate-gpu', 'G720'];

/** The server stops after the page has closed, which would otherwise report the lost connection. */
async function openLive(t, { args, env, hash = '', ...options } = {}) {
  const server = await serve({ args, env });
  const page = await openPage(t, browser, `${server.url}/${hash}`, options);
  t.after(server.stop);
  return { server, page };
}

async function movesOn(page, title = CPU) {
  const newest = async () => (await drawn(page, title)).points.findLast(({ y }) => y !== null)?.x;
  const first = await until(newest);
  await until(async () => (await newest()) > first);
}

test('the first screen shows the device, tiles, moving charts, its own cost and what is missing', async (t) => {
  const { server, page } = await openLive(t);
  await movesOn(page);
  const device = await server.api('GET', '/device');
  assert.equal(await page.locator('h1').textContent(), device.model ?? device.hostname);
  await page.locator('.tile[title="sys.cpu_util"]', { hasText: /\d%/ }).waitFor();
  await page.getByText(/hwscope [\d.]+% CPU/).waitFor();
  await page.getByText(/\d+ lost/).waitFor();
  assert.equal(await page.getByText('Simulated', { exact: true }).count(), 0);
  if (device.gpus.length === 0) {
    assert.match(await page.locator('.missing').textContent(), /GPU/);
    assert.ok(!(await titles(page)).some((title) => title.includes('GPU')));
  }
  await assertAccessible(page);
});

test('a simulated GPU is labelled, and its charts laid out, before any batch', async (t) => {
  const { server, page } = await openLive(t, { args: SIMULATED, hash: '#/sessions' });
  await page.routeWebSocket(/live/, (socket) =>
    socket.connectToServer().onMessage((message) => JSON.parse(message).type === 'batch' || socket.send(message)),
  );
  await page.route('**/device', async (route) => {
    const json = await (await route.fetch()).json();
    json.gpus[0].notice = 'has not run on hardware';
    await route.fulfill({ json });
  });
  await page.goto(`${server.url}/?again`);
  await track(page, 'GPU bandwidth').waitFor();
  await page.getByText(/G720.*: has not run on hardware/).waitFor();
  assert.ok(await page.locator('.ruler').getByText('Simulated').isVisible());
  assert.deepEqual((await drawn(page, 'GPU utilisation')).points, []);
});

test('at 400 px in the dark, GPU charts move and nothing overflows', async (t) => {
  const { page } = await openLive(t, { args: SIMULATED, viewport: { width: 400, height: 800 }, colorScheme: 'dark' });
  await movesOn(page, 'GPU bandwidth');
  await drag(page, 'GPU bandwidth', 0, 0.5);
  await page.getByRole('cell', { name: 'gpu.bandwidth' }).waitFor();
  await assertFitsWidth(page);
  await assertAccessible(page);
});

test('the keyboard alone records, marks, selects and opens a session, and HTML stays text', async (t) => {
  const { server, page } = await openLive(t);
  const { keyboard } = page;
  const tabTo = (locator) =>
    until(
      async () => (await locator.evaluate((element) => element === document.activeElement)) || keyboard.press('Tab'),
    );
  await movesOn(page);
  await keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keys' }).getByText('Drop a marker').waitFor();
  await keyboard.press('Escape');
  await tabTo(page.getByLabel('Session name'));
  await keyboard.type(HOSTILE);
  await keyboard.press('Enter');
  await page.getByText('Recording 0:').waitFor();
  await movesOn(page);
  await keyboard.press('m');
  await keyboard.press('Shift+M');
  await keyboard.type(HOSTILE);
  await keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Stop', disabled: false }).waitFor();
  await keyboard.press('r');
  await tabTo(page.getByRole('link', { name: 'Open session 1' }));
  await keyboard.press('Enter');
  await page.getByRole('heading', { name: HOSTILE }).waitFor();
  assert.deepEqual(
    (await server.api('GET', '/sessions/1')).markers.map(({ text }) => text),
    ['Marker 1', HOSTILE],
  );

  await tabTo(page.getByRole('button', { name: 'Scenes' }));
  await keyboard.press('Enter');
  await page.getByRole('menuitem', { name: HOSTILE }).waitFor();
  await keyboard.press('Escape');
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'f']) await keyboard.press(key);
  await page.getByRole('heading', { name: /selected/ }).waitFor();
  await until(() => param(page, 'view') && param(page, 'view') === param(page, 'select'));
  assert.equal(await page.locator('main img').count(), 0);
});

test('two tabs agree about the recording', async (t) => {
  const { server, page } = await openLive(t);
  const other = await page.context().newPage();
  await other.goto(`${server.url}/#/?interval=500`);
  await movesOn(other);
  await press(page, 'Record');
  await other.getByText('Recording 0:').waitFor();
  assert.equal(await other.getByLabel('Interval').inputValue(), '100');
  await press(other, 'Stop');
  await page.getByRole('link', { name: 'Open session 1' }).waitFor();
  await until(async () => (await other.getByLabel('Interval').inputValue()) === '500');
  assert.deepEqual(
    (await server.api('GET', '/sessions')).sessions.map(({ state }) => state),
    ['complete'],
  );
});

test('after a pulled cable the page says so, reconnects and fills in what it missed', async (t) => {
  const server = await serve();
  const cable = await cableTo({ after: (close) => after(close) }, server);
  const page = await openPage(t, browser, cable.url, {
    expectedErrors: /WebSocket connection|net::ERR_|establish a connection/,
  });
  t.after(server.stop);
  await movesOn(page);
  await press(page, 'Record');
  await page.getByText(/Recording (?!0:00)\d/).waitFor();
  cable.pull();
  await page.getByText('The connection is lost').waitFor();
  const pulledAt = (await drawn(page, CPU)).points.at(-1).x;
  const { t: marked } = await server.api('POST', '/sessions/1/markers', { text: 'unplugged' });
  await until(async () => (await server.api('GET', '/sessions/1')).duration_ms > marked + 1500);
  cable.plug();
  await page.getByText('The connection is lost').waitFor({ state: 'detached' });
  const missed = ({ x, y }) => x > pulledAt + 300 && x < marked + 1300 && y !== null;
  await until(async () => (await drawn(page, CPU)).points.some(missed), 'the points of the time unplugged');
});

test('counters are searched, explained, starred and added, and a wrong formula changes nothing', async (t) => {
  const { page } = await openLive(t, { args: SIMULATED, hash: '#/?counters=sys.cpu_util' });
  await movesOn(page);
  await page.keyboard.press('/');
  await page.getByLabel('Search counters').fill('TRAFFIC-free nonsense');
  await page.getByText('No counter matches').waitFor();
  await page.getByLabel('Search counters').fill('overdraw');
  const row = page.locator('.counter', { hasText: 'gpu.MaliFragOverdraw' }).first();
  assert.match(await row.textContent(), /each output pixel.*= /);
  await row.getByRole('checkbox').check();
  await press(page, 'Favourite gpu.MaliFragOverdraw');
  await assertAccessible(page);
  await page.getByLabel('Your own formula').fill('twice = 2 * sys.cpu_utl');
  await press(page, 'Apply');
  await page
    .getByRole('alert')
    .getByText(/sys\.cpu_util/)
    .waitFor();
  assert.deepEqual(await titles(page), [CPU]);
  await page.getByLabel('Your own formula').fill('twice = 2 * sys.cpu_util');
  await press(page, 'Apply');
  await movesOn(page, 'twice');
  assert.deepEqual(await titles(page), [CPU, 'Overdraw', 'twice']);

  await page.goBack();
  await track(page, 'twice').waitFor({ state: 'detached' });
  await page.keyboard.press('/');
  await page.getByLabel('Which counters to list').selectOption('Favourites');
  assert.deepEqual(await page.locator('.counter b').allTextContents(), ['gpu.MaliFragOverdraw']);
});

test('charts are moved and removed, and the layout is remembered', async (t) => {
  const { server, page } = await openLive(t, { hash: '#/?counters=sys.cpu_util,sys.mem_used,x=sys.cpu_util*2' });
  await choose(page, 'Menu of x', 'Move to the top');
  await choose(page, 'Menu of Memory', 'Remove');
  assert.deepEqual(await titles(page), ['x', CPU]);
  await page.goto(`${server.url}/?again#/?counters=sys.cpu_util,sys.mem_used,x=sys.cpu_util*2`);
  await track(page, 'x').waitFor();
  assert.deepEqual(await titles(page), ['x', CPU]);
  await press(page, 'Reset the layout');
  assert.deepEqual(await titles(page), [CPU, 'Memory', 'x']);
  await track(page, CPU).getByRole('heading').dragTo(track(page, 'Memory'));
  await until(async () => (await titles(page)).join() === `Memory,${CPU},x`);
});

test('a paused view stays while the data goes on, and following catches up', async (t) => {
  const { page } = await openLive(t);
  await movesOn(page);
  await page.keyboard.press('p');
  const paused = await until(() => param(page, 'view'));
  // New points fill the view. Once it is full, its window in the overview strip moves instead.
  const frame = page.locator('.overview .window');
  const progress = async () => `${(await drawn(page, CPU)).points.length} ${await frame.getAttribute('style')}`;
  const before = await progress();
  await until(async () => (await progress()) !== before);
  assert.equal(param(page, 'view'), paused);
  await press(page, 'Follow');
  await until(() => param(page, 'view') === null);
});

test('a game is picked, and gets its frames, their budget and histogram, and cycles per frame', async (t) => {
  const phone = standInPhone();
  const game = await startGame();
  t.after(game.exit);
  phone.draw(60);
  const hash = '#/?counters=overview,gpu.MaliGPUActiveCy';
  const { page } = await openLive(t, { args: SIMULATED, env: phone.env, hash });
  await page.getByRole('button', { name: /^Target/ }).click();
  await page.getByRole('dialog').getByText(game.name, { exact: true }).click();
  await movesOn(page, 'Frame time');
  assert.equal(param(page, 'app'), game.name);
  await page.getByText(/CPU counters (are|cannot be) read/).waitFor();
  await page.getByLabel('Target FPS').fill('50');
  await page.keyboard.press('Tab');
  await track(page, 'Frame time').getByText('Budget 20 ms').waitFor();
  await drag(page, 'Frame time', 0, 1);
  await page
    .getByRole('img', { name: 'Histogram of frame times' })
    .getByTitle(/^16 ms to 17 ms: [1-9]/)
    .waitFor();
  await choose(page, 'Menu of GPU active cycles', 'Show per frame');
  await until(async () => (await drawn(page, 'MaliGPUActiveCy_per_frame')).points.length > 0);
  await track(page, 'MaliGPUActiveCy_per_frame')
    .getByText(/^Budget [\d.]+ M cycles/)
    .waitFor();
});

test("a phone's foreground app is one click away", async (t) => {
  const { server, page } = await openLive(t, { env: standInPhone().env, hash: '#/sessions' });
  // Only Android itself can put a process in the foreground.
  await page.route('**/apps', (route) =>
    route.fulfill({ json: { apps: [{ name: PACKAGE, pid: 1, foreground: true }] } }),
  );
  await page.goto(`${server.url}/#/`);
  await press(page, 'Watch this app');
  await track(page, 'Frame rate').waitFor();
  await page.getByText('is in the foreground').waitFor({ state: 'detached' });
});

test('settings that do not work here give their reason and the overview', async (t) => {
  const { page } = await openLive(t, { hash: '#/?counters=cpu.page-fualts' });
  await page
    .getByRole('alert')
    .getByText(/page-faults/)
    .waitFor();
  await movesOn(page);
});

test('the token leaves the URL and opens the API and the WebSocket; without it the page asks', async (t) => {
  const { server, page } = await openLive(t, { args: ['--require-token'], expectedErrors: /401|WebSocket connection/ });
  await page.getByRole('heading', { name: 'This server asks for its token' }).waitFor();
  await page.goto(await until(() => server.output.stdout.match(/http\S+#token=\w+/)?.[0]));
  await movesOn(page);
  assert.doesNotMatch(page.url(), /token/);
  await choose(page, `Menu of ${CPU}`, 'Copy as curl');
  await page.getByText('Copied').waitFor();
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /\$HWSCOPE_TOKEN.*\/now\?series=sys\.cpu_util/,
  );
  await press(page, 'Record');
  await press(page, 'Stop');
  await page.getByRole('link', { name: 'Open session 1' }).click();
  const { name, bytes } = await saved(page, () => choose(page, 'Export', 'as JSON'));
  assert.deepEqual([name.endsWith('.json'), JSON.parse(bytes).session.id], [true, 1]);
});
