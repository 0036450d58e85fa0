import assert from 'node:assert/strict';
import test from 'node:test';
import { TimeAxis, timeTicks } from '../../web/charts/axis.js';
import { overlay, statistics, thin, toCsv } from '../../web/charts/columns.js';
import { laneRows } from '../../web/charts/lanes.js';
import { valueAxis, valueScale } from '../../web/charts/value-scale.js';
import { histogramBars } from '../../web/details/histogram.js';
import { applyViewParams, viewParams } from '../../web/timeline/view-state.js';

const columns = (t, value) => ({ t, value, min: [...value], max: [...value] });
const count = (length) => Array.from({ length }, (_, index) => index);

function axisOf(to) {
  const axis = new TimeAxis();
  axis.setExtent({ from: 0, to });
  return axis;
}

test('zooming keeps the time under the crosshair in place, and the view within what there is', () => {
  const axis = axisOf(1000);
  axis.zoom(0.5, 200);
  assert.deepEqual(axis.view, { from: 100, to: 600 });
  axis.pan(5);
  assert.deepEqual(axis.view, { from: 500, to: 1000 });
  axis.zoom(100);
  assert.deepEqual(axis.view, { from: 0, to: 1000 });
});

test('a following view moves on with the data, and a paused one stays', () => {
  const axis = axisOf(1000);
  axis.follow(400);
  axis.zoom(0.5);
  axis.setExtent({ from: 0, to: 2000 });
  assert.deepEqual(axis.view, { from: 1800, to: 2000 });
  axis.pan(-1);
  axis.setExtent({ from: 0, to: 3000 });
  assert.deepEqual(axis.view, { from: 1600, to: 1800 });
});

test('the view and the selection survive the URL, and nonsense there is ignored', () => {
  const [axis, other] = [axisOf(10_000), axisOf(10_000)];
  axis.setView({ from: 1.5, to: 4.25 });
  axis.select({ from: 9000, to: 2000 });
  const { view, select } = viewParams(axis, Infinity);
  applyViewParams(other, new URLSearchParams({ view, select }), Infinity);
  assert.deepEqual([other.view, other.selection], [axis.view, { from: 2000, to: 9000 }]);
  applyViewParams(other, new URLSearchParams('view=9,1&select=x&last=-4'), Infinity);
  assert.deepEqual([other.view, other.selection], [other.extent, null]);
});

test('ticks fall on round clock times', () => {
  assert.deepEqual(timeTicks({ from: 1000, to: 100_000 }, 5).times, [30_000, 60_000, 90_000]);
  assert.deepEqual(timeTicks({ from: 3, to: 9 }, 4).times, [4, 6, 8]);
});

test('thinning keeps every peak and every visible gap', () => {
  const values = count(1001).map((t) => (t === 333 ? 900 : t > 600 && t <= 800 ? null : 1));
  const thinned = thin(columns(count(1001), values), 100);
  assert.deepEqual(thinned.max, [1, 1, 1, 1, 900, 1, 1, null, null, 1, 1]);
  assert.equal(thinned.value[4], (99 + 900) / 100);
  assert.deepEqual(thin(columns([0, 10, 310, 320, 330], [1, 1, null, 2, 2]), 100).value, [1, 1, null, 2]);
});

test('a mean weighs each point by its time within the range, and leaves gaps out', () => {
  const points = columns([0, 10, 40, 50], [null, 1, 5, null]);
  assert.deepEqual(statistics(points, { from: 0, to: 50 }), { mean: 4, min: 1, max: 5 });
  assert.equal(statistics(points, { from: 5, to: 15 }).mean, 3);
  assert.equal(statistics(points, { from: 41, to: 49 }).mean, null);
});

test('finer points take the place of those that they span', () => {
  const merged = overlay(columns([10, 20, 30, 40], [1, 2, 3, 4]), columns([15, 20, 25, 30], [5, 6, 7, 8]));
  assert.deepEqual(merged, columns([10, 15, 20, 25, 30, 40], [1, 5, 6, 7, 8, 4]));
});

test('the value axis holds all values, in round steps', () => {
  assert.deepEqual(valueScale(3, 270, ''), { min: 0, max: 300, step: 150 });
  assert.deepEqual(valueScale(3, 61, '%'), { min: 0, max: 100, step: 50 });
  assert.deepEqual(valueScale(41, 47, '°C'), { min: 40, max: 50, step: 5 });
  assert.deepEqual(valueScale(-30, 70, ''), { min: -50, max: 100, step: 50 });
  assert.deepEqual(valueScale(Infinity, -Infinity, ''), { min: 0, max: 1, step: 0.5 });
});

test("an axis' labels share one prefix, and there are none without data", () => {
  const labels = (...range) => valueAxis(...range).ticks.map(({ label }) => label);
  assert.deepEqual(labels(0, 9e8, 'Hz'), ['0', '0.5 GHz', '1 GHz']);
  assert.deepEqual(labels(0, 4e6, 'cycles/s'), ['0', '2 M', '4 M']);
  assert.deepEqual(labels(Infinity, -Infinity, 'Hz'), []);
});

test('a CSV has no row for the edge, leaves gaps empty, says that it is simulated, and holds no spreadsheet formula', () => {
  const [, ...rows] = toCsv([{ name: '=A1,"x"', ...columns([0, 1, 2], [7, null, 3]) }], 'Hz', true).split('\r\n');
  assert.deepEqual(rows, [`"'=A1,""x""",1,,,,"Hz",true`, `"'=A1,""x""",2,3,3,3,"Hz",true`, '']);
});

test('spans get a row for each thread and depth, above the kernels', () => {
  const rows = laneRows([
    { kind: 'kernel', name: 'k', thread: 7 },
    { kind: 'span', name: 'inner', thread: 7, depth: 1 },
    { kind: 'marker', name: 'm' },
    { kind: 'span', name: 'outer', thread: 7, depth: 0 },
  ]);
  assert.deepEqual(
    rows.map(({ label, events }) => `${label}:${events.map(({ name }) => name)}`),
    ['tid 7:outer', ':inner', 'kernels:k'],
  );
});

test('the histogram counts every frame, the very long ones in its last bar', () => {
  const bars = histogramBars(
    [
      { ms: 16.7, count: 90, start: 1 },
      { ms: 17, count: 5, start: 2 },
      { ms: 4000, count: 2, start: 3 },
    ],
    16.7,
  );
  assert.deepEqual(
    bars.filter((bar) => bar.count > 0).map(({ longest, ...bar }) => ({ ...bar, at: longest.start })),
    [
      { from: 16, to: 18, count: 95, at: 2 },
      { from: 100, to: Infinity, count: 2, at: 3 },
    ],
  );
});
