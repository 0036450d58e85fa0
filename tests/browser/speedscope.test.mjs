// The exports of call stacks, opened in speedscope itself.
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launch } from '../support/browser.mjs';
import { hwscopeJson, scratch, sourceFolder } from '../support/hwscope.mjs';
import { storeStacks } from '../support/stacks.mjs';

const samples = Array.from({ length: 1000 }, (_, at) => [at + 1, 1, at < 750 ? 'main;draw' : 'main;solve']);
const db = await storeStacks(1, samples);
const browser = await launch();
after(() => browser.close());

for (const name of ['cpu.folded', 'cpu.pprof', 'cpu.trace.json'])
  test(`speedscope opens ${name} with the right shares`, async () => {
    const path = join(scratch(), name);
    await hwscopeJson(['export', '1', '--db', db, '-o', path]);
    const page = await browser.newPage({ offline: true });
    page.setDefaultTimeout(60_000);
    await page.goto(pathToFileURL(join(sourceFolder, 'node_modules/speedscope/dist/release/index.html')).href);
    await page.setInputFiles('input[type=file]', path);
    await page.getByText('Sandwich').click();
    await page.locator('tr', { hasText: /75%.*75%.*draw/ }).waitFor();
    await page.locator('tr', { hasText: /25%.*25%.*solve/ }).waitFor();
    await page.close();
  });
