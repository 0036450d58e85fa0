// Programs with known stacks, and reading the profiles of them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { scratch, sourceFolder } from './hwscope.mjs';

/** Builds tests/profile/callers.c with no frame pointers, and gives its path. */
export function buildCallers(name, { compiler = 'cc', flags = [], folder = scratch() } = {}) {
  const source = join(sourceFolder, 'tests/profile/callers.c');
  execFileSync(compiler, ['-O2', '-D_GNU_SOURCE', '-fomit-frame-pointer', ...flags, '-o', join(folder, name), source, '-pthread']);
  return join(folder, name);
}

/** The weight of the stacks that have these functions in this order, one straight after another. */
export function weightOf(profile, ...names) {
  const weight = (node) => node.total_ms ?? node.total_events;
  const along = (node, [name, ...rest]) =>
    node.name !== name ? 0 : rest.length === 0 ? weight(node) : node.children.reduce((all, child) => all + along(child, rest), 0);
  const below = (node) => along(node, names) || node.children.reduce((all, child) => all + below(child), 0);
  return below(profile.tree);
}

/** That the leaf's callers have their known shares, to within `points`, below the functions of `path`. */
export function assertSplit(profile, path, points) {
  const weights = ['sixty', 'thirty', 'ten'].map((caller) => weightOf(profile, ...path, 'split', caller, 'leaf'));
  const shares = weights.map((weight) => (100 * weight) / weightOf(profile, 'leaf'));
  const context = `${path}: ${shares}, of ${JSON.stringify(profile.functions.slice(0, 6))}`;
  for (const [at, known] of [60, 30, 10].entries()) assert.ok(Math.abs(shares[at] - known) <= points, context);
  assert.ok(shares[0] + shares[1] + shares[2] > 99, context);
}
