// Makes docs/dashboard.png from the native build: a recording of the simulated GPU, with a range selected.
// Usage: node deploy/screenshot.mjs
import { join } from 'node:path';
import { launch } from '../tests/support/browser.mjs';
import { hwscopeJson, newStore, serve, sourceFolder } from '../tests/support/hwscope.mjs';

const db = newStore();
await hwscopeJson([
  'record',
  '--db',
  db,
  '--name',
  'Simulated game',
  '--simulate-gpu',
  'G720',
  '--interval',
  '20ms',
  '--duration',
  '14s',
]);
const server = await serve({ db });
const { timeline } = await server.api('GET', '/sessions/1/diagnosis');
const [{ from, to }] = timeline.filter(({ limit }) => limit === 'gpu').sort((a, b) => b.to - b.from - (a.to - a.from));

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, colorScheme: 'dark' });
await page.goto(`${server.url}/#/sessions/1?select=${from},${to}`);
await page.locator('.finding').first().waitFor();
await page.waitForLoadState('networkidle');
await page.waitForTimeout(2000);
await page.screenshot({ path: join(sourceFolder, 'docs/dashboard.png') });
await browser.close();
await server.stop();
