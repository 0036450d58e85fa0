// hwscope export and import. Python's csv module, the sqlite3 shell and JavaScript's JSON are the independent readers.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { binary, hwscope, hwscopeJson, newStore, scratch, seriesOf, serve, start } from '../support/hwscope.mjs';
import { makeSessions, output, sql } from '../support/stores.mjs';

const HUGE = '9007199254740993';
const HOSTILE = '=HYPERLINK("x"),\n;@y </script>';

const db = await storeDescribed([
  {
    name: 'level "1"',
    simulated: true,
    length: 400,
    series: {
      'prog.bytes': { unit: 'bytes', values: [HUGE, 0, null, 7] },
      'cpu.enabled': { internal: true, values: 100 },
      'cpu.running': { internal: true, values: [100, 50, 0, 100] },
      'cpu.cycles': { values: [10, 10, 0, 10], enabled: 'cpu.enabled', running: 'cpu.running' },
      'sys.temp': gauge([40_500, -1500], '°C', { period: 200, scale: 0.001 }),
      'user.warmth': { formula: 'sys.temp * 2' },
      'user.mixed': { formula: 'sys.temp + cpu.cycles / seconds / 5' },
    },
    markers: [[150, HOSTILE]],
    spans: [
      [50, 250, 'outer', { thread: 7 }],
      [60, 70, 'conv', { kind: 'kernel', detail: '{"global":[8]}' }],
    ],
  },
]);

/** Gives the file's path. */
async function exported(store, format, ...args) {
  const path = join(scratch(), 'out');
  await output(binary, ['export', '--db', store, '1', '--format', format, '-o', path, ...args]);
  return path;
}

const READ_CSV = 'print(json.dumps(list(csv.reader(open(sys.argv[1], newline="", encoding="utf-8"), strict=True))))';
const readCsv = async (path) => JSON.parse(await output('python3', ['-c', `import csv, json, sys; ${READ_CSV}`, path]));
const ask = async (path, query) => JSON.parse(await output('sqlite3', ['-json', path, query])).map(Object.values);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('CSV has exact counts, empty cells for what was not measured, and no formula for a spreadsheet to run', async () => {
  assert.deepEqual(await readCsv(await exported(db, 'csv')), [
    [
      't_ms',
      'duration_ms',
      'prog.bytes',
      'cpu.cycles',
      'cpu.cycles coverage',
      'sys.temp',
      'user.warmth',
      'user.mixed',
      'marker',
      'simulated',
    ],
    ['100', '100', HUGE, '10', '1', '', '', '', '', 'true'],
    ['200', '100', '0', '20', '0.5', '', '', '', `'=HYPERLINK("x"),\n;'@y </script>`, 'true'],
    ['200', '200', '', '', '', '40.5', '81', '67.1666667', '', 'true'],
    ['300', '100', '', '', '0', '', '', '', '', 'true'],
    ['400', '100', '7', '10', '1', '', '', '', '', 'true'],
    ['400', '200', '', '', '', '-1.5', '-3', '18.5', '', 'true'],
  ]);
});

test('JSON holds the session, its samples and its events', async () => {
  const path = await exported(db, 'json');
  const document = readJson(path);
  assert.deepEqual([document.session.name, document.session.simulated], ['level "1"', true]);
  assert.ok(readFileSync(path, 'utf8').includes(`"value":[${HUGE},0,null,7]`));
  const { t, duration, value } = seriesOf(document, 'sys.temp');
  assert.deepEqual(
    [t, duration, value],
    [
      [200, 400],
      [200, 200],
      [40.5, -1.5],
    ],
  );
  assert.equal(seriesOf(document, 'cpu.cycles').coverage, 0.625);
  assert.deepEqual(
    document.events.map(({ kind, name, start: from, end }) => [kind, name, from, end]),
    [
      ['marker', HOSTILE, 150, 150],
      ['span', 'outer', 50, 250],
      ['kernel', 'conv', 60, 70],
    ],
  );
});

test('the trace has counters as rates, markers, spans and gaps, in microseconds', async () => {
  const { traceEvents } = readJson(await exported(db, 'perfetto', '-e', 'cycles'));
  assert.deepEqual(
    traceEvents.map(({ ph, name, ts, dur, args }) => [ph, name, ts, dur ?? Object.values(args ?? {})[0]]),
    [
      ['M', 'process_name', undefined, 'SIMULATED: level "1"'],
      ['i', HOSTILE, 150_000, undefined],
      ['X', 'outer', 50_000, 200_000],
      ['b', 'conv', 60_000, '{"global":[8]}'],
      ['e', 'conv', 70_000, undefined],
      ['C', 'cpu.cycles', 0, 100],
      ['C', 'cpu.cycles', 100_000, 200],
      ['b', 'not measured', 200_000, 'cpu.cycles'],
      ['e', 'not measured', 300_000, undefined],
      ['C', 'cpu.cycles', 300_000, 100],
      ['C', 'cpu.cycles', 400_000, 100],
    ],
  );
});

test('SQLite has a row for each value, and its scratch file is gone', async () => {
  const path = await exported(db, 'sqlite');
  assert.deepEqual(await ask(path, 'PRAGMA integrity_check'), [['ok']]);
  assert.deepEqual(await ask(path, "SELECT t_ms, CAST(value AS TEXT) FROM samples WHERE series = 'prog.bytes'"), [
    [100, HUGE],
    [200, '0'],
    [300, null],
    [400, '7'],
  ]);
  assert.deepEqual(await ask(path, 'SELECT name, simulated FROM session'), [['level "1"', 1]]);
  assert.deepEqual(await ask(path, "SELECT name, start_ms FROM events WHERE kind = 'marker'"), [[HOSTILE, 150]]);
  assert.deepEqual(
    readdirSync(dirname(db)).filter((name) => name.includes('scratch')),
    [],
  );
});

test('neighbouring ranges each get their share of the sample that they cut', async () => {
  const rows = async (...range) => {
    const { t, duration, value } = readJson(await exported(db, 'json', '-e', 'prog.bytes', ...range)).series[0];
    return [t, duration, value].map((column) => column.at(-1));
  };
  assert.deepEqual(await rows('--to', '325ms'), [325, 25, 1.75]);
  assert.deepEqual(await rows('--from', '325ms'), [400, 75, 5.25]);
});

test('single frames and the kinds of markers are in JSON, SQLite and the trace', async () => {
  const frames = [[0, 10, 0], [10, 210, 2]];
  const store = await storeDescribed([{ series: { 'prog.n': 1 }, frames, markers: [[5, 'hot', 'system', 'throttling_began']] }]);
  const document = readJson(await exported(store, 'json'));
  assert.deepEqual([document.frames.map(Object.values), document.events[0].marker_kind], [frames, 'throttling_began']);
  const path = await exported(store, 'sqlite');
  assert.deepEqual(await ask(path, 'SELECT * FROM frames'), frames);
  assert.deepEqual(await ask(path, 'SELECT marker_kind FROM events'), [['throttling_began']]);
  const slices = readJson(await exported(store, 'perfetto')).traceEvents.filter(({ cat }) => cat === 'frame');
  assert.deepEqual(slices.map(({ ts, args }) => [ts, args?.detail]), [[0, ''], [10_000, undefined], [10_000, 'big jank'], [210_000, undefined]]);
});

/** Half a minute with gaps, a suspend, multiplexing, frames and spans. */
async function variedStore() {
  const store = newStore();
  await makeSessions(store, '-v -d 30 -i 10');
  return store;
}

test('in every table, each exact count sums to its stored total', async () => {
  const store = await variedStore();
  const exact = (await hwscopeJson(['show', '--db', store, '1'])).series.filter(
    ({ total, coverage, unit }) => total !== null && coverage === 1 && unit !== 'J',
  );
  assert.ok(exact.length >= 5);
  const [heading, ...lines] = await readCsv(await exported(store, 'csv'));
  const document = readJson(await exported(store, 'json'));
  const inSql = new Map(
    await ask(await exported(store, 'sqlite'), 'SELECT series, sum(value) FROM samples GROUP BY 1'),
  );
  const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
  for (const { name, total } of exact) {
    const inCsv = sum(lines.map((line) => line[heading.indexOf(name)]));
    assert.deepEqual([inCsv, sum(seriesOf(document, name).value), inSql.get(name)], [total, total, total], name);
  }
});

test('export then import loses nothing, and importing again adds nothing', async (t) => {
  const store = await variedStore();
  await hwscopeJson(['edit', '--db', store, '1', '--notes', 'warm', '--tags', 'a,b']);
  const file = await exported(store, 'hwscope');
  const other = newStore();
  const first = await hwscopeJson(['import', '--db', other, file]);
  assert.deepEqual([first.id, first.duplicate], [1, false]);
  assert.equal(
    readFileSync(await exported(other, 'json'), 'utf8'),
    readFileSync(await exported(store, 'json'), 'utf8'),
  );

  const piped = start(binary, ['import', '--db', other, '-']);
  piped.child.stdin.end(readFileSync(file));
  assert.match((await piped.done).stdout, /Already here as session 1/);

  const server = await serve({ db: other });
  t.after(server.stop);
  const body = await (await fetch(`${server.url}/api/v1/sessions/1/export?format=hwscope`)).arrayBuffer();
  const again = await fetch(`${server.url}/api/v1/import`, { method: 'POST', body });
  assert.deepEqual([again.status, (await again.json()).duplicate], [200, true]);
  assert.equal((await server.api('GET', '/sessions')).sessions.length, 1);
  assert.equal(
    await server.api('GET', '/sessions/1/export?format=csv'),
    readFileSync(await exported(store, 'csv'), 'utf8'),
  );
});

test('a damaged or foreign file is refused, and the store stays as it was', async () => {
  const whole = readFileSync(await exported(db, 'hwscope'));
  const flipped = whole.map((byte, place) => (place === whole.length >> 1 ? byte ^ 1 : byte));
  const other = await storeDescribed([{ series: { 'prog.n': 1 } }]);
  const before = await hwscopeJson(['sessions', '--db', other]);
  const foreign = await Promise.all(['csv', 'sqlite'].map(async (format) => readFileSync(await exported(db, format))));
  for (const bytes of ['', whole.subarray(0, -1), flipped, ...foreign]) {
    const path = join(scratch(), 'in.hwscope');
    writeFileSync(path, bytes);
    const { code, stdout } = await hwscope(['import', '--db', other, '--json', path]);
    assert.deepEqual([code, JSON.parse(stdout).error.code], [1, 'bad_file']);
  }
  assert.deepEqual(await hwscopeJson(['sessions', '--db', other]), before);
});

test('samples that are damaged in the store are left out, and the export says so', async () => {
  const store = await variedStore();
  const damage = 'UPDATE chunks SET data = zeroblob(9) WHERE id = (SELECT min(id) FROM chunks WHERE level = 0)';
  await sql(store, damage);
  const { code, stderr } = await hwscope(['export', '--db', store, '1', '-o', join(scratch(), 'out.csv')]);
  assert.equal(code, 0);
  assert.match(stderr, /damaged/);
});

test('-o goes by the file’s ending, never overwrites a store, and leaves no half file', async () => {
  const folder = scratch();
  const write = (path, ...args) => hwscope(['export', '--db', db, '1', '-o', path, ...args]);
  assert.equal((await write(join(folder, 'v1.2.TRACE.json'))).code, 0);
  assert.ok(readJson(join(folder, 'v1.2.TRACE.json')).traceEvents);

  symlinkSync(db, join(folder, 'link'));
  const another = await storeDescribed([{ series: { 'prog.n': 1 } }]);
  for (const path of [db, `${db}-wal`, `${db}.lock`, join(folder, 'link'), another])
    assert.match((await write(path)).stderr, /belongs to a store/, path);

  const kept = join(folder, 'kept.html');
  writeFileSync(kept, 'earlier');
  assert.equal((await write(kept, '-e', 'nonsense')).code, 2);
  const full = await start('sh', [
    '-c',
    'ulimit -f 100; exec "$@"',
    'sh',
    binary,
    'export',
    '--db',
    db,
    '1',
    '-o',
    kept,
  ]).done;
  assert.match(full.stderr, /cannot write .*kept.html/);
  assert.equal(readFileSync(kept, 'utf8'), 'earlier');
  assert.deepEqual(readdirSync(folder).sort(), ['kept.html', 'link', 'v1.2.TRACE.json']);
});
