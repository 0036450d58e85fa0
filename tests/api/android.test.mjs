// The real binary on a stand-in phone, watching a real process.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { newName, PACKAGE, standInPhone, startGame } from '../support/android.mjs';
import { assertNear, lockedDown, messagesOf, procFile, record, skip } from '../support/android-recording.mjs';
import { binary, newStore, scratch, seriesOf, start, until } from '../support/hwscope.mjs';

async function playing(t, scene, fps, counters = 'frame.pacing') {
  const [phone, argv0] = [standInPhone(scene), newName()];
  const game = await startGame({ argv0 });
  t.after(game.exit);
  phone.draw(fps);
  return { phone, game, recording: record(phone, argv0, ['-e', counters]) };
}

function frameTests() {
  for (const [version, fps] of [[6, 60], [7, 60], [10, 120], [12, 60], [15, 120], [16, 165]])
    it(`gives ${fps} FPS within 1% on Android ${version}`, async (t) => {
      const { recording } = await playing(t, { version, hz: fps }, fps);
      await recording.after(4);
      const summary = await recording.stop();
      assertNear(seriesOf(summary, 'frame.fps').mean, fps, 0.01);
      assertNear(summary.frames.p50, 1000 / fps, 0.01);
      assert.equal(summary.frames.jank, 0);
      assert.equal(summary.session.device.android.version, String(version));
    });

  it('waits for a late start and follows a restart under the same series', async () => {
    const [phone, argv0] = [standInPhone(), newName()];
    const recording = record(phone, argv0, []);
    await recording.after(1, 'package');
    for (const layer of [100, 200]) {
      const game = await startGame({ argv0 });
      phone.draw(60, { layer });
      await recording.after(2, `#${layer}`);
      await game.work(100);
      await recording.after(2, `#${layer}`);
      await game.exit();
      await recording.after(2, 'thermalservice');
    }
    const summary = await recording.stop();
    const { markers, conditions, device } = summary.session;
    assert.deepEqual(
      markers.map(({ text }) => text),
      ['started', 'exited', 'started', 'exited'].map((what) => `${argv0} ${what}`),
    );
    assert.ok(seriesOf(summary, 'app.cpu_time').total >= 200e6);
    assertNear(summary.frames.fps, 60, 0.01);
    assert.equal(summary.frames.jank, 0);
    assert.equal((await recording.show(0, markers[0].t / 4)).frames.fps, null);
    assertNear((await recording.show(markers[2].t, markers[3].t)).frames.fps, 60, 0.03);
    assert.deepEqual(
      [device.model, conditions.app_version, conditions.charging, conditions.display_hz],
      ['Stand-in phone', '4.2.0', 'yes', '120'],
    );
  });

  it('finds a recreated layer, and does not take the time between for a frame', async (t) => {
    const { phone, recording } = await playing(t, {}, 60);
    await recording.after(2);
    phone.draw(120, { layer: 101, pauseMs: 300 });
    await recording.after(4, '#101');
    const { frames } = await recording.stop();
    assert.deepEqual(frames.histogram.map(({ ms }) => ms), [8, 16]);
  });

  it('puts a hitch at its own time, beside the CPU time of each frame', async (t) => {
    const { phone, game, recording } = await playing(t, {}, 30, 'frame.pacing,frame.cpu_time');
    await recording.after(2);
    await recording.mark('before');
    phone.draw(30, { pauseMs: 200 });
    await game.work(50);
    await recording.after(3);
    await recording.mark('after');
    const summary = await recording.stop();
    const [before, after] = summary.session.markers.map(({ t }) => t);
    assert.equal((await recording.show(0, before)).frames.big_jank, 0);
    assert.equal((await recording.show(before, after)).frames.big_jank, 1);
    const perFrameMs = seriesOf(summary, 'app.cpu_time').total / 1e6 / summary.frames.count;
    assertNear(seriesOf(summary, 'frame.cpu_time').mean, perFrameMs, 0.05);
  });

  it('falls back to timestats, and switches them off again', async (t) => {
    const { phone, recording } = await playing(t, { mode: 'no-latency' }, 120);
    await recording.after(7, '-dump');
    const { frames } = await recording.stop();
    assert.ok(frames.count > 0);
    assert.deepEqual([frames.jank, frames.p99], [null, null]);
    assert.ok(!readdirSync(phone.folder).includes('timestats'));
  });

  it('has frames on Android 14 QPR2, and turns off the timestats of a killed run, but not of a live one', async (t) => {
    const { phone, recording } = await playing(t, { mode: 'no-layers' }, 60);
    const areOn = () => readdirSync(phone.folder).includes('timestats');
    const runAnother = async () => {
      const args = ['record', '--db', newStore(), '-e', 'sys.mem_used', '--duration', '100ms'];
      assert.equal((await start(binary, args, { env: phone.env }).done).code, 0);
    };
    await recording.after(3, '-dump');
    await recording.shows(({ frames }) => frames?.count > 0);
    await runAnother();
    await recording.kill();
    assert.ok(areOn());
    await runAnother();
    assert.ok(!areOn());
  });

  for (const draws of ['surface', 'window'])
    it(`tells a ${draws}'s pauses, the last still open at the stop`, async (t) => {
      const { phone, recording } = await playing(t, { draws }, 60);
      await recording.shows(({ frames }) => frames?.count > 3);
      phone.draw(60, { pauseMs: 2000 });
      await sleep(2300);
      phone.draw(0);
      await sleep(1200);
      const { frames } = await recording.stop();
      const longest = draws === 'window' ? frames.longest_pause : frames.worst[0];
      assert.ok(longest.ms >= 2000, JSON.stringify(frames));
      assert.deepEqual([frames.pauses, frames.big_jank], draws === 'window' ? [2, 0] : [0, 2]);
      const inside = (await recording.show(longest.start + 100, longest.start + 200)).frames;
      assert.deepEqual(inside.longest_pause ?? inside.worst[0], longest);
    });

  it('times out a dumpsys that hangs, keeps sampling, and recovers', async (t) => {
    const { phone, recording } = await playing(t, { mode: 'hang' }, 60, 'frame.pacing,sys.mem_used');
    await recording.after(2, '--list');
    phone.set({ mode: 'normal' });
    await recording.after(2);
    phone.set({ mode: 'hang' });
    const summary = await recording.stop();
    assert.match(messagesOf(summary), /`dumpsys SurfaceFlinger` gave no answer/);
    assertNear(summary.frames.fps, 60, 0.01);
    const duringHang = await recording.show(600, 2400);
    assert.ok(seriesOf(duringHang, 'sys.mem_used').mean > 0);
  });

  it('reads garbage as no data, with a reason', async (t) => {
    const { recording } = await playing(t, { mode: 'garbage' }, 60, 'frame.pacing,sys.thermal_status');
    await recording.after(3, '--list');
    const summary = await recording.stop();
    assert.equal(seriesOf(summary, 'frame.fps').mean, null);
    assert.match(messagesOf(summary), /No frame data for com.example.game while .* shows no layer/);
    assert.match(messagesOf(summary), /No thermal status/);
  });

  it('marks where throttling begins and ends', async (t) => {
    const { phone, recording } = await playing(t, {}, 60, 'sys.thermal_status');
    for (const thermalStatus of [2, 0]) {
      phone.set({ thermalStatus });
      await recording.after(2, 'thermalservice');
    }
    const summary = await recording.stop();
    assert.equal(seriesOf(summary, 'sys.thermal_status').max, 2);
    assert.match(summary.session.markers.map(({ text }) => text).join(), /throttling began/);
  });

  it("keeps a name that is no package from Android's tools", async (t) => {
    const [phone, argv0] = [standInPhone(), `${PACKAGE} $(id) ${process.pid}`];
    t.after((await startGame({ argv0 })).exit);
    const recording = record(phone, argv0, []);
    await recording.after(2, 'thermalservice');
    assert.ok(seriesOf(await recording.stop(), 'app.rss').mean > 0);
    assert.deepEqual(phone.calls().filter((call) => /example|SurfaceFlinger/.test(call.join())), []);
  });
}

function powerTests() {
  /** This machine's own battery is hidden, as a Snapdragon phone's is. */
  async function powerOf(scene, word) {
    const phone = standInPhone({ plugged: 0, ...scene });
    const recording = record(phone, null, ['-e', 'sys.battery', '--sysroot', scratch()]);
    await recording.after(4, word);
    const summary = await recording.stop();
    return (name) => seriesOf(summary, name);
  }

  for (const [what, scene, watts] of [
    ['perfetto', { version: 11 }, 3.315],
    ['perfetto in mA, with its fresher voltage', { version: 15, current: -850 }, 3.23],
    ['the battery service, where perfetto fails', { version: 15, traced: 0, tellsCurrent: 1 }, 3.315],
  ])
    it(`comes from ${what}`, async () => {
      const series = await powerOf(scene, scene.tellsCurrent ? 'current_now' : 'dumpsys battery');
      assertNear(series('sys.power').min, watts, 1e-6);
      assertNear(series('sys.energy').mean, watts, 0.03);
      assertNear(series('sys.battery_current').mean, -0.85, 1e-6);
    });

  it('has the rails, and no whole, on a charger', async () => {
    const series = await powerOf({ plugged: 1, rails: 1, current: 2000 }, 'dumpsys battery');
    assert.equal(series('sys.power').mean, null);
    assertNear(series('sys.battery_current').mean, 0.002, 1e-6);
    assertNear(series('sys.power@S2S_VDD_G3D').mean, 0.5, 1e-6);
    assertNear(series('sys.energy@VSYS_PWR_display').total / series('sys.energy@S2S_VDD_G3D').total, 4, 1e-6);
  });

  it("has the app's GPU time where the driver reports it", async (t) => {
    const { recording } = await playing(t, { gpuWork: 1 + process.getuid() }, 50, 'overview,frame.costs');
    await recording.shows(({ series }) => {
      const near = (name, mean) => Math.abs(series.find((one) => one.name === name)?.mean / mean - 1) < 0.1;
      return near('app.gpu_time', 0.25e9) && near('frame.gpu_time', 5);
    });
    await recording.stop();
  });
}

function routeTests() {
  it('come through run-as for a debuggable app, across restarts and a reinstall, leaving nothing', async () => {
    const { phone, route, newGame, record } = await lockedDown('debuggable');
    assert.equal(await route(), 'run-as');
    const recording = record('-e', 'page-faults,sys.thermal_status,rate=page-faults/task-clock', '--per-thread');
    const { relay } = recording;
    const rendersOf = ({ series }) => series.filter(({ name, label }) => /^cpu.page-faults@/.test(name) && label === 'Render');
    for (let run = 0; run < 3; run++) {
      const game = await newGame();
      await until(relay);
      await recording.shows((summary) => game.work(1).then(() => rendersOf(summary).length > run));
      assert.deepEqual(readdirSync(join(phone.folder, 'app')), []);
      await game.work(0, 5000);
      await recording.shows((summary) => rendersOf(summary).every(({ total }) => total >= 5000));
      await game.exit();
      // Reinstalling an app ends every process of its user.
      if (run === 0) process.kill(relay(), 'SIGKILL');
      if (run === 0) await until(() => !relay());
    }
    const last = relay();
    const summary = await recording.stop();
    assert.equal(procFile(last, 'cmdline'), '');
    const renders = rendersOf(summary);
    assert.equal(renders.length, 3);
    for (const { total } of renders) assertNear(total, 5000, 0.03);
    assert.ok(seriesOf(summary, 'cpu.page-faults').total >= 15000);
    assert.ok(seriesOf(summary, 'user.rate').mean > 0);
    assert.equal(summary.session.conditions.cpu_route, 'run-as');
    assert.match(summary.session.conditions.cpu_modes, /^user/);
    assert.match(messagesOf(summary), /through run-as/);
  });

  it('come through simpleperf for a profileable app, across a restart', async () => {
    const { phone, route, newGame, record } = await lockedDown('profileable', { version: 11 });
    assert.equal(await route(), 'simpleperf');
    const recording = record('-e', 'page-faults,task-clock,sys.thermal_status');
    for (let run = 0; run < 2; run++) {
      const launched = recording.after(1, '--interval');
      const game = await newGame();
      await launched;
      await recording.after(2, 'thermalservice');
      await game.exit();
    }
    const summary = await recording.stop();
    assert.ok(seriesOf(summary, 'cpu.page-faults').total > 0);
    assertNear(seriesOf(summary, 'cpu.task-clock').total / seriesOf(summary, 'cpu.page-faults').total, 0.5e6, 0.01);
    assertNear(seriesOf(summary, 'cpu.page-faults').p50, 1000, 0.02);
    assert.equal(phone.calls().filter((call) => call.includes('--interval')).length, 2);
    assert.match(messagesOf(summary), /through simpleperf/);
  });

  it("come through simpleperf for just the target's processes, a later one too", async (t) => {
    const { phone, newGame, record } = await lockedDown('profileable');
    const recording = record('-e', 'page-faults');
    const pids = [];
    while (pids.length < 2) {
      const game = await newGame();
      t.after(game.exit);
      pids.push(game.pid);
      await until(() => phone.calls().some((call) => call.slice(-2).join(' ') === `-p ${pids}`));
    }
    await recording.stop();
  });

  it('lose only the clocks where simpleperf may not count the kernel', async (t) => {
    const { newGame, record } = await lockedDown('profileable', { version: 16, userModeOnly: 1 });
    t.after((await newGame()).exit);
    const recording = record('-e', 'page-faults,task-clock');
    await recording.after(2, '--interval');
    await recording.shows(({ series }) => series.some(({ total }) => total > 0));
    const summary = await recording.stop();
    assert.equal(seriesOf(summary, 'cpu.task-clock').total, null);
    assert.deepEqual([summary.session.conditions.cpu_route, summary.session.conditions.cpu_modes], ['simpleperf', 'user']);
  });

  it("are each thread's CPU time for a release app, with what would give more", async (t) => {
    const { run, route, newGame, record } = await lockedDown('release');
    const game = await newGame();
    t.after(game.exit);
    assert.equal(await route(), 'proc');
    const refused = await run(['record', '-e', 'page-faults', '--duration', '1s']);
    assert.equal(refused.code, 3);
    assert.match(refused.stderr, /cpu.page-faults cannot be measured[^]*debuggable/);
    const recording = record('--per-thread');
    await recording.after(1, 'thermalservice');
    await game.work(100);
    await recording.after(2, 'thermalservice');
    const summary = await recording.stop();
    const render = summary.series.find(({ name, label }) => /^app.cpu_time@/.test(name) && label === 'Render');
    assert.ok(render.total >= 95e6);
    assert.match(JSON.stringify(summary.session.messages), /profileable android:shell/);
    assert.equal(summary.session.conditions.cpu_route, 'proc');
  });
}

// They mostly wait for the next poll, so all run side by side.
describe('Android', { concurrency: true }, () => {
  describe('frames and heat', { concurrency: true }, frameTests);
  describe('power', { concurrency: true }, powerTests);
  describe('CPU counters', { concurrency: true, skip }, routeTests);
});
