import assert from 'node:assert/strict';
import test from 'node:test';
import { isChosen, search, toggled, withItem } from '../../web/counters/choice.js';
import { settingsFrom, settingsParams, targetFrom } from '../../web/live/settings.js';
import { address, parseHash } from '../../web/core/address.js';
import { changesOf, choiceOf, seriesFor } from '../../web/session/shown-series.js';
import { compareLink, tagsFrom } from '../../web/sessions/listing.js';
import { arrange, budgetOf, defaultCharts, headlines, marksOf, moved } from '../../web/timeline/layout.js';

const gauge = (name, unit = '%', more = {}) => ({ name, kind: 'gauge', unit, role: 'chosen', ...more });
const parts = (name, family, length) => Array.from({ length }, (_, index) => gauge(`${name}@${family}${index}`));
const titles = (charts) => charts.map(({ title }) => title);

test('charts are grouped by subject, with one unit each and no inputs', () => {
  const charts = defaultCharts([
    gauge('sys.temp', '°C'),
    gauge('gpu.MaliTexUtil'),
    gauge('gpu.Hidden', '', { role: 'input' }),
    gauge('cpu.topdown_retiring'),
    gauge('cpu.topdown_slots', ''),
    gauge('gpu.MaliALUUtil'),
    gauge('frame.fps', 'fps'),
  ]);
  assert.deepEqual(
    charts.map(({ subject, id, lines }) => `${subject} ${id} ${lines.length}`),
    ['Frames frame-rate 1', 'GPU shader-units 2', 'CPU top-down 1', 'CPU top-down-2 1', 'Heat and power temperature 1'],
  );
});

test('clusters join their total, and many CPUs become a heat map', () => {
  const total = [gauge('sys.cpu_util'), ...parts('sys.cpu_util', 'cluster', 3)];
  const [main, byCpu] = defaultCharts([...total, ...parts('sys.cpu_util', 'cpu', 128).reverse()]);
  assert.deepEqual(
    main.lines.map(({ label }) => label),
    ['sys.cpu_util', 'cluster0', 'cluster1', 'cluster2'],
  );
  assert.deepEqual([byCpu.title, byCpu.isHeatMap, byCpu.lines[10].label], ['CPU utilisation by CPU', true, 'cpu10']);
  assert.equal(defaultCharts(parts('sys.cpu_util', 'cpu', 2))[0].isHeatMap, false);
});

test("a clock's cap is dashed in the clock's colour", () => {
  const [{ lines }] = defaultCharts([
    ...parts('sys.cpu_freq', 'cluster', 2),
    ...parts('sys.cpu_freq_cap', 'cluster', 2),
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
  const perFrame = gauge('user.x', '', { kind: 'derived', formula: '{gpu.MaliGPUActiveCy}/frame.count' });
  const [chart] = defaultCharts([perFrame, gauge('gpu.MaliGPUActiveCy', 'cycles', { role: 'input' })]);
  assert.deepEqual([chart.unit, budgetOf(chart, 60, 900e6), budgetOf(chart, 60, undefined)], ['cycles', 15e6, null]);
  assert.equal(budgetOf({ series: [gauge('frame.time')] }, 50), 20);
});

test('throttling lasts from its marker to the next, or to the end', () => {
  const markers = [
    [9, 'throttling began'],
    [2, 'throttling began'],
    [3, 'boss'],
    [5, 'throttling ended'],
  ];
  assert.deepEqual(marksOf(markers.map(([t, text]) => ({ t, text }))).throttled, [
    { from: 2, to: 5 },
    { from: 9, to: Infinity },
  ]);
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
  const charted = seriesFor(stored, choiceOf(stored, changes)).filter(({ role }) => role === 'chosen');
  assert.deepEqual(
    charted.map(({ name, item }) => [name, item]),
    [
      ['a.y', 'a.y'],
      ['user.z', 'z=a.x*2'],
    ],
  );
});

test('chosen runs are compared by name, the oldest name as the base', () => {
  const runs = (...names) => names.map((name, index) => ({ id: index + 1, name })).reverse();
  assert.equal(compareLink(runs('old', 'new', 'old', 'new')), '#/compare?base=1,3&new=2,4');
  assert.equal(compareLink(runs('run', 'run')), '#/compare?base=1&new=2');
  assert.deepEqual(tagsFrom(' a, b c;a,, '), ['a', 'b c']);
});
