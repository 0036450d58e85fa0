// Call stacks and the scheduler's trace on a stand-in phone, as the shell, for an app that is another user.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { assertNear, lockedDown, messagesOf, skip } from '../support/android-recording.mjs';
import { scratch, seriesOf, until } from '../support/hwscope.mjs';

const functionOf = ({ functions }, name) => functions.find((one) => one.name === name) ?? { self_ms: 0, total_ms: 0 };

/** Gives the folder of an unstripped library, of which the phone has a stripped copy in an APK. */
function installLibrary(phone) {
  const folder = scratch();
  const shell = (command) => execFileSync('sh', ['-ec', command], { cwd: folder, stdio: 'pipe' });
  mkdirSync(join(folder, 'lib'));
  writeFileSync(join(folder, 'a.s'), '.text\n.skip 128\n.type inflate,%function\ninflate: .skip 64\n.size inflate,64\n');
  shell('cc -shared -nostdlib -Wl,--build-id,--section-start=.text=0x4000 a.s -o unstripped');
  shell(`objcopy -S unstripped lib/libgame.so; zip -q0 '${phone.folder}/base.apk' lib/libgame.so; chmod 644 '${phone.folder}/base.apk'`);
  return folder;
}

function stackTests() {
  it('come through run-as for a debuggable app, named, and also from a relay that is started anew', async (t) => {
    const { phone, newGame, record } = await lockedDown('debuggable');
    const game = await newGame();
    t.after(game.exit);
    const recording = record('-e', 'app.cpu_time', '--stacks');
    await recording.shows(() => true);
    const renderMs = async () => functionOf(await recording.ask('profile'), 'render').total_ms;
    await until(async () => (await game.work(100)) && (await renderMs()) > 0);
    const before = await renderMs();
    process.kill(recording.relay(), 'SIGKILL');
    await until(async () => (await game.work(100)) && (await renderMs()) > before + 200);
    await recording.stop();
    const profile = await recording.ask('profile');
    assert.ok(profile.cut_short < 0.1, JSON.stringify(profile.tree));
    assert.ok(profile.threads.some(({ name }) => name === 'Render'));
    assert.deepEqual(readdirSync(join(phone.folder, 'app')), []);
  });

  it('come through simpleperf for a profileable app, in chunks that neither repeat nor leave files', async (t) => {
    const { phone, newGame, record } = await lockedDown('profileable');
    const symbols = installLibrary(phone);
    const game = await newGame();
    t.after(game.exit);
    phone.set({ game: game.pid });
    const recording = record('-e', 'app.cpu_time', '--stacks');
    await recording.after(1, 'report-sample');
    await recording.shows(({ to }) => to > 6500);
    const summary = await recording.stop();
    const profile = await recording.ask('profile');
    assert.ok(phone.calls().filter(([, command]) => command === 'record').length >= 2);
    assert.ok(profile.total_ms > 5000 && profile.total_ms <= summary.to, `${profile.total_ms} of ${summary.to}`);
    assertNear(functionOf(profile, 'Physics::step(float)').self_ms / profile.total_ms, 0.6, 0.02);
    assertNear(functionOf(profile, 'com.example.game.Hud.draw').self_ms / profile.total_ms, 0.3, 0.02);
    assertNear(functionOf(profile, 'libgame.so+0x4084').self_ms / profile.total_ms, 0.1, 0.05);
    assertNear(profile.cut_short, 0.1, 0.05);
    assert.ok(profile.threads.some(({ name, tid }) => name === 'UnityMain' && tid === game.pid));
    assert.deepEqual(readdirSync(join(phone.folder, 'tmp')), []);
    assert.ok(functionOf(await recording.ask('profile', '--symbols', symbols), 'inflate').self_ms > 0);
  });

  it('add up to the CPU time when simpleperf gives none, and the reason is told', async (t) => {
    const { phone, newGame, record } = await lockedDown('profileable');
    const recording = record('-e', 'app.cpu_time', '--stacks');
    await recording.shows(() => true);
    phone.set({ appType: 'release' });
    const game = await newGame();
    t.after(game.exit);
    await recording.shows((summary) => /simpleperf gave no stacks/.test(messagesOf(summary)));
    // A profile begins when the app is found.
    await recording.shows(({ series }) => series.some(({ name, samples }) => name === 'app.cpu_time' && samples >= 5));
    await game.work(300);
    const summary = await recording.stop();
    const unsampled = functionOf(await recording.ask('profile'), '[between samples]');
    assertNear(unsampled.self_ms, seriesOf(summary, 'app.cpu_time').total / 1e6, 0.1);
  });

  it('are refused plainly for a release app', async () => {
    const { run } = await lockedDown('release');
    const { code, stderr } = await run(['record', '--stacks', '--duration', '1s']);
    assert.match(stderr, /no call stacks: .* debuggable or profileable[^]*<profileable android:shell/);
    assert.equal(code, 3);
  });
}

/** The stand-in's game runs for 8 ms of every 20, and waits 2 for its CPU, which the rival (this process) has. */
async function traced(t, scene) {
  const { phone, newGame, record } = await lockedDown('release', scene);
  const game = await newGame();
  t.after(game.exit);
  const loader = Number(readdirSync(`/proc/${game.pid}/task`).find((tid) => Number(tid) !== game.pid));
  phone.set({ game: game.pid, loader, rival: process.pid });
  const recording = record('--explain');
  const threadOf = ({ threads }) => threads.find(({ tid }) => tid === game.pid);
  await recording.shows((summary) => threadOf(summary)?.running_ms > 600 || /No scheduler trace/.test(messagesOf(summary)));
  const summary = await recording.stop();
  return { summary, thread: threadOf(summary) };
}

function scheduleTests() {
  for (const version of [10, 13, 15])
    it(`gives a release app's states and its rival on Android ${version}`, async (t) => {
      const { summary, thread } = await traced(t, { version });
      const life = thread.running_ms + thread.runnable_ms + thread.blocked_ms;
      assertNear(thread.running_ms / life, 0.4, 0.03);
      assertNear(thread.runnable_ms / life, 0.1, 0.03);
      assertNear(summary.processes.find(({ pid }) => pid === process.pid).cpu_ms / life, 0.1, 0.03);
      assert.equal(summary.session.lost.switches, 0);
      assert.match(messagesOf(summary), /no call stacks/);
    });

  it('leaves out the time in which events were lost, and counts the loss', async (t) => {
    const { summary, thread } = await traced(t, { overflows: 1 });
    assertNear(thread.running_ms / (thread.running_ms + thread.runnable_ms + thread.blocked_ms), 0.4, 0.03);
    assert.ok(summary.session.lost.switches > 0);
  });

  it('says why there is none', async (t) => {
    const { summary, thread } = await traced(t, { traced: 0 });
    assert.equal(thread, undefined);
    assert.match(JSON.stringify(summary.session.messages), /No scheduler trace.*persist.traced.enable/);
  });
}

describe('profiling on Android', { concurrency: true, skip }, () => {
  describe('call stacks', { concurrency: true }, stackTests);
  describe("the scheduler's trace", { concurrency: true }, scheduleTests);
});
