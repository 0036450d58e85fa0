// Filling and inspecting stores from node:test and the benchmarks.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { binary, hwscopeJson, program, start } from './hwscope.mjs';

/** Runs a program, which must succeed, and gives what it printed. */
export async function output(file, args, options) {
  const { code, stdout, stderr } = await start(file, args, options).done;
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

/** Adds made-up sessions (see tests/programs/make_sessions.c for the options), and gives the last id. */
export const makeSessions = async (db, options) => Number(await output(program('make_sessions'), [...options.split(' '), db]));

/** Asks the stock sqlite3 shell. */
export const sql = (db, query) => output('sqlite3', ['-cmd', '.timeout 30000', db, query]);

const pick = (object, keys) => Object.fromEntries(keys.split(' ').map((key) => [key, object[key]]));

/** What a session holds, in terms that later versions will keep. */
export async function readBack(db, id) {
  const { session, series } = await hwscopeJson(['show', String(id), '--db', db]);
  const exported = JSON.parse(await output(binary, ['export', String(id), '--db', db, '--format', 'json']));
  const samples = exported.series.filter(({ kind }) => kind !== 'derived').map((one) => pick(one, 'name t value'));
  return {
    ...pick(session, 'name notes tags state started_at duration_ms samples lost_samples simulated conditions'),
    markers: session.markers.map((marker) => pick(marker, 't text')),
    series: series.map((one) => Object.values(pick(one, 'name kind unit total mean min max p95 coverage')).join(' | ')),
    events: exported.events.length,
    samplesHash: createHash('sha256').update(JSON.stringify(samples)).digest('hex'),
  };
}

/** The same of its spans: their totals, which come from summaries, and each one. */
export async function readSpans(db, id) {
  const { spans } = await hwscopeJson(['show', String(id), '--db', db]);
  const { events } = JSON.parse(await output(binary, ['export', String(id), '--db', db, '--format', 'json']));
  const each = events.map((event) => pick(event, 'kind name start end thread depth'));
  return {
    totals: spans.map((one) => pick(one, 'name count total_ms min_ms max_ms')),
    hash: createHash('sha256').update(JSON.stringify(each)).digest('hex'),
  };
}
