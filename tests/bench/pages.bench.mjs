// The dashboard in headless Chromium. HWSCOPE_SOAK_MINUTES=10 watches its memory for that long.
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from '../support/browser.mjs';
import { newStore, serve } from '../support/hwscope.mjs';
import { makeSessions } from '../support/stores.mjs';
import { alternate, digits, median, report } from './measure.mjs';

const CHARTS = 12;
const LIST = { selector: '.sessions table' };
/** The page keeps a bounded number of live points, and has reached that bound by then. */
const FILLED_MS = 110_000;
const soakMs = Number(process.env.HWSCOPE_SOAK_MINUTES ?? 0) * 60_000;
const browser = await launch();

/** Runs in the page: for each chart on screen, where its view starts and how many points it has drawn there. */
function drawnCharts() {
  return [...document.querySelectorAll('.track:not(.ruler, .lanes) canvas')]
    .filter((canvas) => canvas.getBoundingClientRect().top < innerHeight - 20)
    .map((canvas) => {
      const chart = globalThis.Chart.getChart(canvas);
      const { min, max } = chart?.scales.x ?? {};
      const points = chart?.data.datasets[0]?.data.filter(({ x, y }) => y !== null && x >= min && x <= max) ?? [];
      return { from: min, points: points.length };
    });
}

async function openPage(url, height = 900) {
  const page = await browser.newPage({ viewport: { width: 1360, height } });
  await page.addInitScript(`globalThis.drawnCharts = ${drawnCharts}`);
  await page.goto(url, { waitUntil: 'commit' });
  return page;
}

/**
 * The page's own clock, in ms since it began to load, at the first frame in which the element `selector` is laid out,
 * or every chart on screen has drawn at least `points`, in a view that starts at `from`.
 */
function when(page, condition) {
  return page.evaluate(async ({ selector, points, from }) => {
    const isMet = () => {
      if (selector) return document.querySelector(selector)?.offsetHeight;
      const charts = globalThis.drawnCharts();
      return (
        charts.length > 0 && charts.every((chart) => chart.points >= points && chart.from === (from ?? chart.from))
      );
    };
    for (const deadline = performance.now() + 30_000; !isMet(); await new Promise(requestAnimationFrame))
      if (performance.now() > deadline) throw new Error(`gave up waiting at ${location.hash}`);
    return performance.now();
  }, condition);
}

async function timeToLoad(url, condition) {
  const page = await openPage(url);
  const ms = await when(page, condition);
  await page.close();
  return ms;
}

/** How long a change of the URL's hash takes to meet `condition`. */
async function timeToGo(page, hash, condition) {
  const started = await page.evaluate((to) => ((location.hash = to), performance.now()), hash);
  return (await when(page, condition)) - started;
}

/** Frames a second, and redraws a second of each chart on screen. */
function frameRate(page, ms) {
  return page.evaluate(async (length) => {
    let [frames, redraws] = [0, 0];
    const counter = { id: 'count', afterDraw: ({ data }) => void (redraws += data.datasets.length > 0) };
    globalThis.Chart.register(counter);
    for (const end = performance.now() + length; performance.now() < end; frames++)
      await new Promise(requestAnimationFrame);
    globalThis.Chart.unregister(counter);
    return { frames: (frames * 1000) / length, redraws: (redraws * 1000) / length / globalThis.drawnCharts().length };
  }, ms);
}

async function watchMemory(page, since) {
  const devtools = await page.context().newCDPSession(page);
  const heaps = [];
  await sleep(since + FILLED_MS - Date.now());
  while (Date.now() < since + soakMs) {
    await devtools.send('HeapProfiler.collectGarbage');
    heaps.push({
      mb: (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6,
      ...(await devtools.send('Memory.getDOMCounters')),
    });
    await sleep(5000);
  }
  const [early, late] = [heaps.slice(0, heaps.length / 3), heaps.slice(-heaps.length / 3)];
  const middle = (part, key) => median(part.map((heap) => heap[key]));
  report(`Page memory over ${soakMs / 60_000} minutes at 1 ms: growth from the first third to the last`, {
    value: 100 * (middle(late, 'mb') / middle(early, 'mb') - 1),
    unit: '%',
    atMost: 10,
    detail: `JavaScript heap ${digits(middle(early, 'mb'))} to ${digits(middle(late, 'mb'))} MB, DOM nodes ${middle(early, 'nodes')} to ${middle(late, 'nodes')}`,
  });
}

async function live() {
  const server = await serve({ args: ['--simulate-gpu', 'G720'] });
  const { first } = await alternate({ first: () => timeToLoad(server.url, { points: 1 }) });
  report('First charts, from opening the dashboard with an empty cache', { value: first, unit: 'ms', atMost: 1000 });

  await server.api('POST', '/sessions', { interval_ms: 1 });
  const since = Date.now();
  const page = await openPage(server.url, 2000);
  await when(page, { points: 1 });
  const { y, height } = await page
    .locator('.track:not(.ruler)')
    .nth(CHARTS - 1)
    .boundingBox();
  await page.setViewportSize({ width: 1360, height: Math.ceil(y + height) });
  await sleep(since + 30_000 - Date.now());
  const following = await frameRate(page, 5000);
  await page.keyboard.down('w');
  const zooming = await frameRate(page, 1500);
  await page.keyboard.up('w');
  for (const [what, { frames, redraws }] of [
    ['following', following],
    ['W held down', zooming],
  ])
    report(`${CHARTS} live charts of a 1 ms session, ${what}`, {
      value: frames,
      unit: 'frames/s',
      atLeast: 30,
      detail: `each chart redrawn ${digits(redraws)} times a second`,
    });
  await page.evaluate(() => (location.hash = '#/'));
  if (soakMs > FILLED_MS) await watchMemory(page, since);
  await page.close();
  await server.stop();
}

async function longSession() {
  const db = newStore();
  const id = await makeSessions(db, '-d 3600 -i 1 -s 10');
  const server = await serve({ db });
  const page = await openPage(`${server.url}/#/sessions/${id}`);
  await when(page, { points: 100 });
  let from = 0;
  const zoomTo = (ms) => () => {
    from += 117_000;
    return timeToGo(page, `#/sessions/${id}?view=${from},${from + ms}`, { points: 100, from });
  };
  const { open, ...zooms } = await alternate({
    async open() {
      await timeToGo(page, '#/sessions', LIST);
      return timeToGo(page, `#/sessions/${id}`, { points: 100 });
    },
    '1 min': zoomTo(60_000),
    '1 s': zoomTo(1000),
    '200 ms': zoomTo(200),
  });
  const detail = Object.entries(zooms)
    .map(([view, ms]) => `to ${view} ${digits(ms)} ms`)
    .join(', ');
  report('Opening a one-hour session at 1 ms, until the charts on screen are drawn', {
    value: open,
    unit: 'ms',
    atMost: 300,
  });
  report('Zooming in it, until the finer data is drawn', {
    value: Math.max(...Object.values(zooms)),
    unit: 'ms',
    atMost: 300,
    detail,
  });
  await page.close();
  await server.stop();
}

async function manySessions() {
  const db = newStore();
  await makeSessions(db, '-n 2000 -d 1 -s 2');
  const server = await serve({ db });
  const page = await openPage(`${server.url}/#/api`);
  await when(page, { selector: 'h1' });
  const { list } = await alternate({
    async list() {
      await timeToGo(page, '#/api', { selector: 'details' });
      return timeToGo(page, '#/sessions', LIST);
    },
  });
  report('Opening the Sessions page with 2,000 sessions', { value: list, unit: 'ms', atMost: 300 });
  await page.close();
  await server.stop();
}

try {
  await live();
  await longSession();
  await manySessions();
} finally {
  await browser.close();
}
