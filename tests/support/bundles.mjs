// Running `hwscope check`, and making a bundle's sources lie.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { hwscope, scratch } from './hwscope.mjs';

/** The checks of a report, by name. */
export const byName = (report) => Object.fromEntries(report.checks.map((check) => [check.name, check]));

export const failures = (report) => report.checks.filter(({ result }) => result === 'fail').map(({ name }) => name);

/** Gives the report, once its exit code and each check's fields have been found to agree with its results. */
export async function check(args, options) {
  const { code, stdout, stderr } = await hwscope(['check', '--json', ...args], options);
  assert.ok(code <= 1, stderr);
  const report = JSON.parse(stdout);
  assert.equal(code, failures(report).length > 0 ? 1 : 0);
  for (const { name, result, expected, got, reason, remedy } of report.checks)
    assert.ok(result === 'pass' ? expected && got && !remedy : remedy && (got || reason), name);
  return report;
}

/** Replays a parsed bundle, after `change` has been called with each answer to the calls that match. */
export function replay(bundle, calls, change) {
  const copy = structuredClone(bundle);
  const tracks = copy.calls.filter(({ call }) => calls?.test(call));
  assert.ok(!calls || tracks.length > 0, `the bundle has no ${calls}`);
  for (const { answers } of tracks) for (const answer of answers) change(answer);
  const file = join(scratch(), 'bundle.json');
  writeFileSync(file, JSON.stringify(copy));
  return check(['--replay', file]);
}

/** A change for replay(): a perf group's counts, which follow its size and two times, are multiplied. */
export const countsTimes = (factor) => (answer) => {
  const bytes = Buffer.from(answer.hex ?? '', 'hex');
  for (let at = 24; at + 8 <= bytes.length; at += 8)
    bytes.writeBigUInt64LE(BigInt(Math.round(Number(bytes.readBigUInt64LE(at)) * factor)), at);
  answer.hex = bytes.toString('hex');
};

/** A copy of the bundle that also has these {path: text}. */
export function withFiles(bundle, files) {
  const answers = (text) => [{ step: 0, nth: 0, result: 0, text }];
  const added = Object.entries(files).flatMap(([path, text]) => [
    { call: `open ${path}`, answers: answers('') },
    { call: `file ${path}`, answers: answers(text) },
  ]);
  return { ...bundle, calls: [...bundle.calls, ...added] };
}
