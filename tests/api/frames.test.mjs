// Pauses in a program that annotates its frames. Sleeps only ever run long, so lengths are lower bounds.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, it } from 'node:test';
import { binary, hwscope, hwscopeJson, newStore, program, seriesOf, start, until } from '../support/hwscope.mjs';

const command = (...frames) => ['-e', 'frame.pacing', '--', program('paced_frames'), ...frames];

describe('annotated frames', { concurrency: true }, () => {
  it('give a frame rate that start-up does not lower', async () => {
    const slowStart = ['sh', '-c', 'sleep 0.5; exec "$0" 20x10', program('paced_frames')];
    const summary = await hwscopeJson(['record', '--db', newStore(), '-e', 'frame.pacing', '--', ...slowStart]);
    const rate = 1000 / seriesOf(summary, 'frame.time').mean;
    for (const fps of [summary.frames.fps, seriesOf(summary, 'frame.fps').mean]) assert.ok(Math.abs(fps / rate - 1) < 1e-6, `${fps}`);
  });

  it('hold a pause as one frame, which can be found, and which a range inside it holds', async () => {
    const db = newStore();
    const { frames } = await hwscopeJson(['record', '--db', db, ...command('60x10', '1x1500', '60x10')]);
    assert.ok(frames.max >= 1500 && frames.big_jank >= 1 && frames.count >= 121, JSON.stringify(frames));
    assert.deepEqual([frames.pauses, frames.longest_pause, frames.worst.length], [0, null, 10]);
    const { start, end, ms } = frames.worst[0];
    assert.ok(Math.abs(ms - frames.max) < 1e-3 && Math.abs(end - start - ms) < 1e-3 && start >= 600);
    assert.deepEqual(frames.worst, [...frames.worst].sort((a, b) => b.ms - a.ms));
    assert.deepEqual(frames.histogram.at(-1), { ms: 1000, count: frames.histogram.at(-1).count, start, end });
    for (const bucket of frames.histogram.slice(0, -1)) assert.equal(Math.floor(bucket.end - bucket.start + 1e-7), bucket.ms);

    const show = (from, to) => hwscopeJson(['show', '1', '--db', db, '--from', `${from}ms`, '--to', `${to}ms`]);
    const inside = await show(start + 200, start + 400);
    assert.deepEqual([inside.frames.count, inside.frames.max, inside.frames.big_jank], [1, frames.max, 1]);
    const into = await show(start - 200, start + 1000);
    assert.equal(into.frames.max, frames.max);
    for (const summary of [inside, into]) assert.ok(Math.abs(summary.frames.fps - seriesOf(summary, 'frame.fps').mean) < 1e-6);
    assert.ok((await show(0, start + 20)).frames.max < frames.max);
  });

  it('fail a gate on jank with such a pause', async () => {
    const db = newStore();
    await hwscopeJson(['record', '--db', db, ...command('20x10', '1x1500', '5x10')]);
    const { code, stderr } = await hwscope(['compare', '1', '1', '--db', db, '--fail-if', 'frame.jank>0']);
    assert.equal(code, 1, stderr);
  });

  it('count a pause that ends with the program, but not the wait for the first frame', async () => {
    const { frames } = await hwscopeJson(['record', '--db', newStore(), ...command('1500', '20x10', '1200')]);
    assert.ok(frames.max >= 1200 && frames.worst[0].start >= 1500 && frames.big_jank >= 1, JSON.stringify(frames));
  });

  it('count a pause that is still open at the stop', async () => {
    const db = newStore();
    const { child, output, done } = start(binary, ['record', '--db', db, ...command('20x10', 'hang')]);
    await until(() => output.stderr.includes('hanging'));
    await sleep(1200);
    child.kill('SIGTERM');
    await done;
    const { frames } = await hwscopeJson(['show', '1', '--db', db]);
    assert.ok(frames.max >= 1200 && frames.count === 21, JSON.stringify(frames));
  });
});
