// Laying runs over each other on the Compare page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aligned, alignedMarkers, formatPercent, meanOfRuns, ownRange } from '../../web/compare/overlay.js';

const run = (t, value) => ({ t, value, min: value, max: value });

test('a run is shifted to its own start and cut at its end', () => {
  const shifted = aligned(run([100, 200, 300, 400], [9, 1, 2, 3]), [{ from: 100, to: 250 }]);
  assert.deepEqual(shifted, run([0, 100, 150], [null, 1, 2]));
});

test("a recurring scene's stretches are laid end to end, with their markers and without what lies between", () => {
  const stretches = [
    { from: 0, to: 100 },
    { from: 200, to: 300 },
  ];
  assert.deepEqual(aligned(run([0, 100, 200, 300], [null, 1, 99, 2]), stretches), run([0, 100, 200], [null, 1, 2]));
  assert.deepEqual(ownRange(stretches, { from: 50, to: 150 }), { from: 50, to: 250 });
  const markers = [0, 100, 200].map((t) => ({ t }));
  assert.deepEqual(alignedMarkers({ stretches, markers }), [{ t: 0 }, { t: 100 }]);
});

test('runs with unlike sample times give their mean and spread, and a gap stays a gap', () => {
  const runs = [run([0, 5, 10, 20, 30], [null, 2, 4, null, null]), run([0, 20], [null, 7])];
  assert.deepEqual(meanOfRuns(runs, { from: 0, to: 30 }, 3), {
    t: [0, 10, 20, 30],
    value: [null, 5, 7, null],
    min: [null, 3, 7, null],
    max: [null, 7, 7, null],
  });
});

test('a change has its sign, unless it rounds to nothing', () => {
  assert.deepEqual([12.34, -5, -0.01, 250.4].map(formatPercent), ['+12.3%', '−5.0%', '0.0%', '+250%']);
});
