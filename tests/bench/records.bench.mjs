import { rmSync, statSync } from 'node:fs';
import { buildFolder, hwscopeJson, newStore, program } from '../support/hwscope.mjs';
import { output } from '../support/stores.mjs';
import { digits, report } from './measure.mjs';

async function madeUp(millions) {
  const db = newStore();
  const figures = JSON.parse(await output(`${buildFolder}/tests/bench/records`, [db, String(millions)]));
  rmSync(db);
  return figures;
}

const db = newStore();
const sent = 2_000_000;
await hwscopeJson(['record', '--db', db, '-e', 'wall.time', '--', program('spans'), String(sent), '400000']);
const { session, spans } = await hwscopeJson(['show', '1', '--db', db]);
const stored = spans.reduce((sum, { count }) => sum + count, 0);
report('Spans lost of 2,000,000 at 400,000 a second', {
  value: sent - stored,
  atMost: 0,
  detail: `${digits((1000 * sent) / session.duration_ms)} a second reached, ${session.lost.spans} counted as lost`,
});
report('A recorded span on disk, with summaries', { value: statSync(db).size / stored, unit: 'bytes', atMost: 8 });

const [ten, hundred] = [await madeUp(10), await madeUp(100)];
report('A made-up span of four threads on disk, with summaries', { value: ten.bytes, unit: 'bytes', atMost: 8 });
report('The slowest window of 10,000,000 spans, at 1000 points', { value: ten.slowest, unit: 'ms', atMost: 20 });
report('The same of 100,000,000', { value: hundred.slowest, unit: 'ms' });
report('Windows at their end, over windows at their start', { value: ten.endOverStart, unit: 'x', atMost: 1.25 });
report('The slowest span table of 10,000,000 spans', { value: ten.summary, unit: 'ms', atMost: 20 });
report('Memory to store and query 100,000,000 spans, over 10,000,000', {
  value: hundred.megabytes / ten.megabytes,
  unit: 'x',
  atMost: 1.25,
  detail: `${digits(hundred.megabytes)} MB and ${digits(ten.megabytes)} MB`,
});
