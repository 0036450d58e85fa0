// The Live page and the phone's keep the user's settings and markers, and show only what the server accepted.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { launch, openPage } from '../support/browser.mjs';
import { scratch, serve, start, until } from '../support/hwscope.mjs';
import {
  addFormula,
  alert,
  cableTo,
  curlUrl,
  dialogGone,
  inDialog,
  param,
  press,
  titles,
  track,
  valuesOf,
} from './gestures.mjs';

const [browser, server] = await Promise.all([launch(), serve()]);
afterEach(() => server.request('POST', '/sessions/latest/stop'));
after(() => browser.close().then(server.stop));

const CPU = 'CPU utilisation';
const LOST = /WebSocket|net::ERR_|establish a connection|interrupted while|401/;
const open = (t, hash, options) => openPage(t, browser, `${server.url}/${hash}`, options);
const target = (page) => page.getByRole('button', { name: /^Target/ });
const latest = () => server.api('GET', '/sessions/latest');
const sessionCount = async () => (await server.api('GET', '/sessions')).sessions.length;

const SLEEPER = `idle${process.pid}`;
const sleeperPath = join(scratch(), SLEEPER);
copyFileSync('/bin/sleep', sleeperPath);

function sleeper(t) {
  const { child, done } = start(sleeperPath, ['600']);
  const end = () => child.kill() && done;
  t.after(end);
  return { pid: child.pid, end };
}

async function setTarget(page, typed) {
  await target(page).click();
  await page.getByRole('searchbox', { name: 'Target' }).fill(typed);
  await inDialog(page, 'Apply');
}

async function record(page) {
  await press(page, 'Record');
  await page.getByText('Recording 0:').waitFor();
}

test('a watched process that exits ends in a saved session, and only the target goes, now and at a reload', async (t) => {
  const { pid, end } = sleeper(t);
  const page = await open(t, '#/?counters=sys.cpu_util&interval=50');
  await valuesOf(page, CPU);
  await addFormula(page, 'x=sys.cpu_util*2');
  await setTarget(page, String(pid));
  await dialogGone(page);
  const link = page.url();
  await record(page);
  await end();
  await page.getByText('The recording has ended, and is saved').waitFor();
  await alert(page, `Process ${pid}`);
  await page.getByRole('button', { name: 'Record' }).waitFor();
  await page.goto(link.replace('#', '?again#'));
  await alert(page, `Process ${pid}`);
  await valuesOf(page, 'x');
  assert.deepEqual(
    ['counters', 'interval', 'pid'].map((key) => param(page, key)),
    ['sys.cpu_util,x=sys.cpu_util*2', '50', null],
  );
});

test('a process that exits unrecorded keeps its charts until the next change, which keeps the counters', async (t) => {
  const { pid, end } = sleeper(t);
  const page = await open(t, `#/?counters=app.rss,x=sys.cpu_util*2&pid=${pid}`);
  await valuesOf(page, 'App memory');
  await end();
  await alert(page, 'has exited');
  await valuesOf(page, 'App memory');
  await page.getByLabel('Interval').selectOption('50');
  await alert(page, 'Left out app.rss');
  assert.deepEqual([await titles(page), param(page, 'interval'), param(page, 'pid')], [['x'], '50', null]);
  await setTarget(page, String(process.pid));
  await valuesOf(page, 'App memory');
});

test('of a link only what is invalid goes, and neither it nor a pasted token touches what is remembered', async (t) => {
  const page = await open(t, '#/');
  await valuesOf(page, CPU);
  await addFormula(page, 'mine=sys.cpu_util*3');
  const mine = page.url();
  await page.goto(`${server.url}/#token=abc`);
  await until(() => page.url() === mine);
  await page.goto(
    `${server.url}/?link#/?counters=b=a+1,gpu.Nonesuch,bad=1/nonesuch,a=sys.mem_used/2&interval=20&cpus=0`,
  );
  await alert(page, 'gpu.Nonesuch');
  await alert(page, 'bad=1/nonesuch');
  await valuesOf(page, 'b');
  assert.deepEqual(
    ['counters', 'interval', 'cpus'].map((key) => param(page, key)),
    ['b=a+1,a=sys.mem_used/2', '20', null],
  );
  await page.goto(`${server.url}/?later#token=abc`);
  await track(page, 'mine').waitFor();
});

test('a refused target is not shown as chosen, and the picker lists every process of a name', async (t) => {
  const pids = [sleeper(t).pid, sleeper(t).pid];
  const page = await open(t, '#/?counters=sys.cpu_util');
  await valuesOf(page, CPU);
  await setTarget(page, '99999999');
  await alert(page, '99999999');
  assert.deepEqual([await target(page).textContent(), param(page, 'pid')], ['TargetEverything', null]);
  await page.getByRole('searchbox', { name: 'Target' }).fill(SLEEPER);
  await page.getByRole('button', { name: `${SLEEPER} all 2` }).waitFor();
  await page.getByRole('button', { name: `${SLEEPER} ${pids[0]}` }).waitFor();
  await page.getByRole('button', { name: `${SLEEPER} ${pids[1]}` }).click();
  await until(async () => (await target(page).textContent()) === `TargetProcess ${pids[1]}`);
});

test('a redefined formula loses its points, as does one that uses it, whose curl command works', async (t) => {
  const page = await open(t, '#/?counters=a=1+0*sys.mem_used,b=a*10&interval=20');
  assert.equal((await valuesOf(page, 'b'))[0], 10);
  await addFormula(page, 'a=2+0*sys.mem_used');
  await until(async () => (await valuesOf(page, 'b')).includes(20));
  assert.deepEqual([...new Set([...(await valuesOf(page, 'a')), ...(await valuesOf(page, 'b'))])], [2, 20]);
  const url = await curlUrl(page, 'b');
  assert.match(url, /interval_ms=20/);
  assert.equal((await (await fetch(url)).json()).series.find(({ name }) => name === 'user.b').value, 20);
});

test('search knows everyday words, Enter adds the match, and its chart scrolls into view', async (t) => {
  const page = await open(t, '#/?counters=sys.cpu_util,cpu.software', { viewport: { width: 1280, height: 500 } });
  await valuesOf(page, CPU);
  await page.getByText('hwscope check').waitFor();
  await page.keyboard.press('/');
  for (const [word, name] of [
    ['frequency', 'sys.cpu_freq'],
    ['temperature', 'sys.temp'],
  ]) {
    await page.getByLabel('Search counters').fill(word);
    await page.locator('.counter b').getByText(name, { exact: true }).waitFor();
  }
  await page.getByLabel('Search counters').fill('ram used');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Drop sys.mem_used' }).waitFor();
  await page.keyboard.press('Enter');
  await dialogGone(page);
  assert.equal((await titles(page)).at(-1), 'Memory');
  const { y, height } = await track(page, 'Memory').boundingBox();
  assert.ok(y > 0 && y + height <= 500, `at ${y}`);
});

test('a double click on Record starts one recording, and on Stop starts no other', async (t) => {
  const page = await open(t, '#/?counters=sys.cpu_util');
  await valuesOf(page, CPU);
  const before = await sessionCount();
  for (const [label, next, state] of [
    ['Record', 'Stop', 'recording'],
    ['Stop', 'Record', 'complete'],
  ]) {
    const { x, y } = await page.getByRole('button', { name: label, exact: true }).boundingBox();
    await page.mouse.click(x + 9, y + 9);
    await page.getByRole('button', { name: next, exact: true }).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.getByRole('button', { name: next, exact: true, disabled: false }).waitFor();
    assert.deepEqual([await sessionCount(), (await latest()).state], [before + 1, state]);
  }
});

test('a marker gets the time of its key, with or without a connection, and the banner leaves the tabs free', async (t) => {
  const cable = await cableTo({ after }, server);
  const page = await openPage(t, browser, `${cable.url}/#/?counters=sys.cpu_util`, { expectedErrors: LOST });
  await record(page);
  await page.getByText(/Recording (?!0:00)\d/).waitFor();
  const serverTime = async () => (await server.api('POST', '/sessions/latest/markers', { text: 'clock' })).t;
  const stored = (text) => until(async () => (await latest()).markers.find((marker) => marker.text === text));
  async function markBetween(text) {
    const from = await serverTime();
    await page.keyboard.press('Shift+M');
    const to = await serverTime();
    await page.getByLabel('Marker text').fill(text);
    await page.keyboard.press('Enter');
    await dialogGone(page);
    // The page's clock is behind by the way of the fastest message.
    return async () => assert.ok(((at) => at > from - 100 && at < to)((await stored(text)).t), `${from} to ${to}`);
  }
  const connected = await markBetween('connected');
  cable.pull();
  const { y } = await page.getByText('The connection is lost').boundingBox();
  assert.ok(y >= (await page.locator('.top').boundingBox()).height);
  const cutAt = await serverTime();
  await until(async () => (await latest()).duration_ms > cutAt + 400);
  const mayClose = () => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })));
  assert.ok(await mayClose());
  const unplugged = await markBetween('unplugged');
  await until(async () => !(await mayClose()));
  cable.plug();
  await connected();
  await unplugged();

  await page.getByText('The connection is lost').waitFor({ state: 'detached' });
  await press(page, 'Rename or delete markers');
  await press(page, 'Delete connected');
  await press(page, 'Save');
  await until(async () => (await latest()).markers.every(({ text }) => text !== 'connected'));
});

test('after a restart both pages ask for the new token, refuse a wrong one, and say that the server vanished', async (t) => {
  const args = ['--require-token'];
  const tokenOf = ({ output }) => until(() => output.stdout.match(/token=([\w.~-]+)/)?.[1]);
  const first = await serve({ args });
  const page = await openPage(t, browser, `${first.url}/#token=${await tokenOf(first)}`, { expectedErrors: LOST });
  const phone = await page.context().newPage();
  await phone.goto(`${first.url}/phone/#token=${await tokenOf(first)}`);
  await phone.getByRole('button', { name: 'Record' }).waitFor();
  await record(page);
  await page.getByText(/Recording (?!0:00)\d/).waitFor();
  first.child.kill('SIGKILL');
  await first.done;
  await page.getByText('the server has vanished').waitFor();
  const second = await serve({ args, db: first.db, listen: new URL(first.url).host });
  t.after(second.stop);
  for (const one of [page, phone]) {
    await one.getByLabel('Token', { exact: true }).fill('wrong');
    await press(one, 'Continue');
    await alert(one, 'not this server’s token');
    await one.getByLabel('Token', { exact: true }).fill(await tokenOf(second));
    await press(one, 'Continue');
    await dialogGone(one);
  }
  await page.getByText(/The server vanished.* are saved/).waitFor();
  await phone.getByRole('button', { name: 'Record' }).waitFor();
});

test("the phone's page is linked, records and marks, holds slow readings, and says why it has none", async (t) => {
  const page = await open(t, '#/sessions', { viewport: { width: 360, height: 400 } });
  let isSlow = false;
  await page.routeWebSocket(/live/, (socket) => {
    const live = socket.connectToServer();
    if (!isSlow) return;
    // After its first point, the feed is that of a recording half-way through a long interval.
    let hasPoint = false;
    live.onMessage((text) => {
      const message = JSON.parse(text);
      if (message.type === 'feed') message.settings.interval_ms = 60_000;
      if (message.type === 'batch' && hasPoint)
        Object.assign(message, { series: [], until: 90_000, lost: { frames: 3 } });
      hasPoint ||=
        message.type === 'batch' && message.series.some(({ name, value }) => name === 'sys.mem_used' && value.at(-1));
      socket.send(JSON.stringify(message));
    });
  });
  await page.getByRole('link', { name: 'Phone' }).click();
  await page.locator('[title="sys.mem_used"]').waitFor();
  await press(page, 'Record');
  await press(page, 'Marker');
  await until(async () => (await latest()).markers[0]?.text === 'Marker 1');
  await press(page, 'Stop');
  await page.getByText(/Saved as session/).waitFor();

  await server.api('POST', '/sessions', { counters: ['cpu.page-faults'] });
  await page.getByText('None of this page’s readings is among the counters: cpu.page-faults').waitFor();
  await server.api('POST', '/sessions/latest/stop');
  await page.locator('[title="sys.mem_used"]').waitFor();
  isSlow = true;
  await page.reload();
  await page.getByText('3 frames lost').waitFor();
  assert.match(await page.locator('[title="sys.mem_used"] b').textContent(), /\d/);
});
