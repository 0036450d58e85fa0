// Makes docs/dashboard.png from the native build with its tests: a real recording of tests/programs/planted.c, with a
// slow frame chosen. Run it as root, on a quiet machine, so that the thread that a frame waited for is known.
// Usage: node deploy/screenshot.mjs
import { join } from 'node:path';
import { launch } from '../tests/support/browser.mjs';
import { hwscopeJson, newStore, program, serve, sourceFolder } from '../tests/support/hwscope.mjs';

const db = newStore();
const game = ['./planted', '120', '7', 'work sleep mutex chain'];
await hwscopeJson(
  ['record', '--db', db, '--name', 'A game loop', '--explain', '-e', 'frame.time,app.process', '--', ...game],
  { cwd: program('') },
);
const server = await serve({ db });
const { slow } = await server.api('GET', '/sessions/1/explanations');

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 1080 }, colorScheme: 'dark' });
await page.goto(`${server.url}/#/sessions/1?hidden=frame-rate`);
await page
  .locator('.slow-list button')
  .nth(
    Math.max(
      0,
      slow.findIndex(({ by }) => by?.function),
    ),
  )
  .click();
await page.getByRole('heading', { name: 'Functions of this frame' }).waitFor();
await page.evaluate(() => globalThis.scrollTo(0, 0));
await page.waitForTimeout(2000);
await page.screenshot({ path: join(sourceFolder, 'docs/dashboard.png') });
await browser.close();
await server.stop();
