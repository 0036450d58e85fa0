import assert from 'node:assert/strict';
import test from 'node:test';
import { isChosen, search, toggled, withItem } from '../../web/counters/choice.js';
import { settingsFrom, settingsParams, targetFrom } from '../../web/live/settings.js';
import { address, changedHash, parseHash } from '../../web/core/address.js';
import { ApiError } from '../../web/core/api.js';
import { itemsFor } from '../../web/core/formulas.js';
import { salvage } from '../../web/core/salvage.js';
import { changesOf, exportedSeries, seriesFor } from '../../web/session/shown-series.js';
import { guessSides, tagsFrom } from '../../web/sessions/listing.js';
import { arrange, budgetOf, defaultCharts, headlines, marksOf, moved } from '../../web/timeline/layout.js';

function gauge(name, unit = '%', more = {}) {
  const [counter, part = null] = name.split('@');
  return { name, kind: 'gauge', unit, role: 'chosen', counter, part, subject: 'System', rank: 0, ...more };
}
const parts = (name, family, length, more) =>
  Array.from({ length }, (_, index) => gauge(`${name}@${family}${index}`, '%', { part_family: family, ...more }));
const titles = (charts) => charts.map(({ title }) => title);

test('charts are grouped as their series say, whatever their names, with one unit each and no inputs', () => {
  const charts = defaultCharts([
    gauge('a', '°C', { subject: 'Heat and power', chart: 'Temperature', rank: 7000 }),
    gauge('b', '%', { subject: 'GPU', chart: 'Shader units', rank: 1001 }),
    gauge('c', '', { role: 'input' }),
    gauge('d', '%', { subject: 'CPU', chart: 'Top-down', rank: 2000 }),
    gauge('e', '', { subject: 'CPU', chart: 'Top-down', rank: 2000 }),
    gauge('f', '%', { subject: 'GPU', chart: 'Shader units', rank: 1001 }),
    gauge('g', 'fps', { subject: 'Frames', chart: 'Frame rate' }),
  ]);
  assert.deepEqual(
    charts.map(({ subject, id, lines }) => `${subject} ${id} ${lines.length}`),
    ['Frames frame-rate 1', 'GPU shader-units 2', 'CPU top-down 1', 'CPU top-down-2 1', 'Heat and power temperature 1'],
  );
});

test('clusters join their total, and many CPUs become a heat map', () => {
  const place = { chart: 'CPU utilisation' };
  const total = [gauge('sys.cpu_util', '%', place), ...parts('sys.cpu_util', 'cluster', 3, place)];
  const [main, byCpu] = defaultCharts([...total, ...parts('sys.cpu_util', 'cpu', 128, place).reverse()]);
  assert.deepEqual(
    main.lines.map(({ label }) => label),
    ['sys.cpu_util', 'cluster0', 'cluster1', 'cluster2'],
  );
  assert.deepEqual([byCpu.title, byCpu.isHeatMap, byCpu.lines[10].label], ['CPU utilisation by CPU', true, 'cpu10']);
  assert.equal(defaultCharts(parts('sys.cpu_util', 'cpu', 2))[0].isHeatMap, false);
});

test("a clock's cap is dashed in the clock's colour", () => {
  const [{ lines }] = defaultCharts([
    ...parts('sys.cpu_freq', 'cluster', 2, { chart: 'Clock' }),
    ...parts('sys.cpu_freq_cap', 'cluster', 2, { chart: 'Clock' }).map((cap) => ({
      ...cap,
      cap_of: `sys.cpu_freq@${cap.part}`,
    })),
  ]);
  assert.deepEqual(lines[3], { name: 'sys.cpu_freq_cap@cluster1', label: 'cluster1 cap', color: 1, dashed: true });
});

test('an arrangement leaves charts that it does not know in their places', () => {
  const charts = ['a', 'b', 'c', 'd'].map((id) => ({ id, title: id }));
  const { shown, hidden } = arrange(charts, { order: moved(['a', 'c', 'gone', 'd'], 'd', 0), hidden: ['c'] });
  assert.deepEqual([titles(shown), titles(hidden)], [['d', 'b', 'a'], ['c']]);
});

test('a plain server gets tiles too', () => {
  assert.deepEqual(titles(headlines([gauge('cpu.page-faults'), gauge('sys.cpu_util')])), ['CPU', 'Page faults']);
});

test("the budget of cycles is the GPU's top clock over the target frame rate", () => {
  const all = [
    gauge('user.x', '', { kind: 'derived', per_frame_of: 'active' }),
    gauge('active', 'cycles', { role: 'input', subject: 'GPU in detail' }),
  ];
  const [chart] = defaultCharts(all);
  assert.deepEqual(
    [chart.unit, budgetOf(chart, 60, 900e6, all), budgetOf(chart, 60, undefined, all)],
    ['cycles', 15e6, null],
  );
  assert.equal(budgetOf({ series: [gauge('t', 'ms', { budget: 'frame_time' })] }, 50), 20);
});

test('an amount is not drawn as a rate', () => {
  const counts = [true, false].map((isRate) => gauge(`n${isRate}`, 'bytes', { kind: 'count', per_second: isRate }));
  assert.deepEqual(
    defaultCharts(counts).map(({ unit }) => unit),
    ['bytes/s', 'bytes'],
  );
});

test("throttling lasts from hwscope's own marker to the next, or to the end", () => {
  const markers = [
    { t: 9, kind: 'throttling_began' },
    { t: 2, kind: 'throttling_began' },
    { t: 3, text: 'throttling ended', kind: null },
    { t: 5, kind: 'throttling_ended' },
  ];
  assert.deepEqual(marksOf(markers).throttled, [
    { from: 2, to: 5 },
    { from: 9, to: Infinity },
  ]);
});

test('of a refused list only the culprits go, in whatever order its items need each other', async () => {
  const attempt = async (items) => {
    if (items.includes('bad') || (items.includes('needs') && !items.includes('needed')))
      throw new ApiError({ code: 'invalid', message: 'no' }, 400);
  };
  const { kept, leftOut } = await salvage(['needs', 'bad', 'plain', 'needed'], attempt);
  assert.deepEqual([kept, leftOut.map(({ item }) => item)], [['needs', 'plain', 'needed'], ['bad']]);
  await assert.rejects(salvage(['a'], () => Promise.reject(new ApiError({ code: 'busy', message: 'later' }, 503))));
});

test('a formula is asked for with those that it uses', () => {
  const formulas = ['a=b*2', 'B={user.c}-1', 'c=rss', 'other=1'];
  assert.deepEqual(itemsFor(['user.a', 'app.rss'], formulas), ['app.rss', 'a=b*2', 'B={user.c}-1', 'c=rss']);
});

test('a link keeps its repeated parameters and its typed pluses', () => {
  assert.equal(changedHash('#/c?r=a>+5%&r=b&x=1', { x: null, y: 2 }), '#/c?r=a%3E%2B5%25&r=b&y=2');
});

const COUNTERS = [
  { name: 'cpu.cycles', presets: ['overview'], available: false },
  { name: 'sys.mem_used', presets: ['overview'], description: 'Falls when page faults stop.' },
  { name: 'cpu.page-faults', presets: ['overview'] },
];

test('search ignores case and - against _, and puts names before descriptions', () => {
  assert.deepEqual(search(COUNTERS, 'FAULTS page'), [COUNTERS[2], COUNTERS[1]]);
  assert.deepEqual(search(COUNTERS, 'Mem-Used'), [COUNTERS[1]]);
});

test("dropping one of a preset's counters keeps the others that work", () => {
  assert.deepEqual(toggled(['overview', 'x=1'], COUNTERS[2], COUNTERS), ['sys.mem_used', 'x=1']);
  assert.ok(isChosen(['Page_Faults'], COUNTERS[2]));
});

test('a formula replaces its namesake, and gets a name if it has none', () => {
  assert.deepEqual(withItem(['x=a', 'b'], ' x = a * 2'), ['b', 'x=a * 2']);
  assert.deepEqual(['a/b', 'a + b', 'r11', 'pmu/event=1/'].reduce(withItem, []), [
    'formula1=a/b',
    'formula2=a + b',
    'r11',
    'pmu/event=1/',
  ]);
});

test('settings survive the URL, where defaults take no room', () => {
  const settings = {
    counters: ['a', 'x=max(b,c)+1'],
    interval_ms: 5,
    per_cpu: true,
    per_thread: false,
    no_inherit: true,
    target: { app: 'a&b' },
  };
  assert.deepEqual(settingsFrom(parseHash(address('#/', settingsParams(settings))).params), settings);
  assert.equal(address('#/', settingsParams(settingsFrom(new URLSearchParams()))), '#/');
  assert.deepEqual([' 42 ', '/a.slice', 'com.game', ''].map(targetFrom), [
    { pid: 42 },
    { cgroup: '/a.slice' },
    { app: 'com.game' },
    {},
  ]);
});

test("a session's charts can gain inputs and formulas, and lose what was recorded", () => {
  const stored = [gauge('a.x'), gauge('a.x@cpu0'), gauge('a.y', '', { role: 'input' })];
  const changes = changesOf(stored, ['a.y', 'z=a.x*2']);
  assert.deepEqual(changes, { add: ['a.y', 'z=a.x*2'], drop: ['a.x'] });
  const shown = seriesFor(stored, changes, [gauge('user.z')]).filter(({ role }) => role === 'chosen');
  assert.deepEqual(
    shown.map(({ name }) => name),
    ['a.y', 'user.z'],
  );
  assert.deepEqual(exportedSeries(shown, changes, 'html'), ['a.y', 'z=a.x*2']);
  assert.deepEqual(exportedSeries(stored, changes, 'csv'), ['*', 'z=a.x*2']);
});

test('the base is the run that started first, with those of its name', () => {
  const baseOf = (...names) => {
    const runs = names.map((name, day) => ({ id: 9 - day, name, started_at: `2026-01-0${day + 1}T00:00:00Z` }));
    return guessSides(runs.reverse()).base.map(({ name }) => name);
  };
  assert.deepEqual(baseOf('old', 'new', 'old', 'new'), ['old', 'old']);
  assert.deepEqual(baseOf('v1', 'v2', 'v2'), ['v1']);
  assert.deepEqual(baseOf('before-1', 'later-1', 'before-2', 'later-2'), ['before-1', 'before-2']);
  assert.deepEqual(baseOf('run 1', 'run 2', 'run 3', 'run 4'), ['run 1', 'run 2']);
  assert.deepEqual(tagsFrom(' a, b c;a,, '), ['a', 'b c']);
});
