// Call trees.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callersOf, heldAgainst, matchedWeight, matcher, sumOf } from '../../web/profile/tree.js';

function call(name, self, ...children) {
  return { name, module: 'm', self, total: children.reduce((sum, { total }) => sum + total, self), children };
}
const outline = ({ name, total, children }) => `${name}=${total}${children.length ? `(${children.map(outline)})` : ''}`;
const tree = call(
  'all',
  0,
  call('main', 1, call('a', 0, call('leaf', 3, call('leaf', 3))), call('b', 0, call('leaf', 3))),
);

test('the callers of a recursive function count its time once', () => {
  assert.equal(outline(callersOf(tree, { name: 'leaf', module: 'm' })), 'leaf=9(a=6(main=6),b=3(main=3))');
  assert.equal(callersOf(tree, { name: 'leaf', module: 'other' }).total, 0);
});

test('a search counts each stack once, in any case', () => {
  assert.deepEqual(
    ['LEAF', 'main', 'none', ' '].map((text) => matchedWeight(tree, matcher(text))),
    [9, 10, 0, 0],
  );
});

test('runs add up by their factors, and are held against each other call by call', () => {
  const other = call('all', 0, call('main', 0, call('b', 20), call('c', 2)));
  const sum = sumOf([
    { tree, factor: 1 },
    { tree: other, factor: 0.5 },
  ]);
  assert.equal(outline(sum), 'all=21(main=21(b=13(leaf=3),a=6(leaf=6(leaf=3)),c=1))');
  assert.deepEqual(
    heldAgainst(tree, other).children[0].children.map((child) => child.other),
    [0, 20],
  );
});
