// `hwscope check` on this machine, on made-up ones and on bundles; and that each check fails when its source lies.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { before, describe, it } from 'node:test';

import { PACKAGE, standInPhone, startGame } from '../support/android.mjs';
import { byName, check, countsTimes, failures, replay } from '../support/bundles.mjs';
import { hwscope, scratch, sourceFolder } from '../support/hwscope.mjs';

/** Gives {report, bundle, content}, where `content` also has the bundle's binary answers as text. */
async function bundled(args, options) {
  const file = join(scratch(), 'check.json');
  const report = await check(['--bundle', file, ...args], options);
  const text = readFileSync(file, 'utf8');
  const content = text.replace(/"hex":"(\w+)"/g, (_, hex) => Buffer.from(hex, 'hex').toString('latin1'));
  return { report, bundle: JSON.parse(text), content };
}

/** For each 64-bit count in the GPU's sample, a function from a new value to the change for replay(). */
function* gpuCounts(bundle) {
  const { answers } = bundle.calls.find(({ call }) => call === 'memory of reader');
  const sample = answers.findLast(({ step, hex }) => bundle.steps[step] === 'gpu: sample 1' && hex);
  const bytes = Buffer.from(sample.hex, 'hex');
  // An answer's result is where its bytes lie in the driver's memory.
  for (let at = -sample.result & 7; at + 8 <= bytes.length; at += 8) {
    if (bytes.readBigUInt64LE(at) === 0n) continue;
    yield (value) => (answer) => {
      if (answer.hex !== sample.hex) return;
      const changed = Buffer.from(bytes);
      changed.writeBigUInt64LE(value, at);
      answer.hex = changed.toString('hex');
    };
  }
}

const CPU = 'sys/devices/system/cpu';
const BATTERY = 'sys/class/power_supply/battery';
const SENSORS = {
  'sys.mem_used': ['proc/meminfo', 'MemTotal: 4000 kB\nMemAvailable: 1000 kB', 'MemTotal: 4000 kB\nMemAvailable: 9000 kB'],
  'sys.cpu_freq': [`${CPU}/cpu0/cpufreq/scaling_cur_freq`, 1200000, 9000000],
  'sys.cpu_freq_cap': [`${CPU}/cpu0/cpufreq/scaling_max_freq`, 1800000, 0],
  'sys.bus_freq': ['sys/class/devfreq/dmc/cur_freq', 800000000, 1],
  'sys.temp': ['sys/class/thermal/thermal_zone0/temp', 41000, 900000],
  'sys.cooling': ['sys/class/thermal/cooling_device0/cur_state', 0, 'error'],
  'sys.power': [`${BATTERY}/power_now`, 3000000, 7],
  'sys.battery_voltage': [`${BATTERY}/voltage_now`, 3900000, 0],
  'sys.battery_temp': [`${BATTERY}/temp`, 310, -2731],
  'sys.battery_level': [`${BATTERY}/capacity`, 80, 255],
};

function sysroot(changes = {}) {
  const root = scratch();
  const files = {
    [`${CPU}/present`]: 0,
    [`${CPU}/online`]: 0,
    [`${CPU}/cpu0/cpufreq/cpuinfo_max_freq`]: 1800000,
    [`${BATTERY}/status`]: 'Discharging',
    ...Object.fromEntries(Object.values(SENSORS)),
    ...changes,
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${content}\n`);
  }
  return root;
}

describe('this machine, with a simulated GPU', { concurrency: 2 }, () => {
  let run;
  before(async () => (run = await bundled(['--simulate-gpu', 'G720'])));

  it('passes work of a known size, and says that the GPU is simulated', () => {
    const checks = byName(run.report);
    for (const name of ['page_faults', 'context_switches', 'cpu_time', 'task_clock', 'gpu.counters'])
      assert.equal(checks[name].result, 'pass', JSON.stringify(checks[name]));
    assert.ok(parseInt(checks.page_faults.got, 10) >= 1024);
    assert.deepEqual(failures(run.report).filter((name) => name.startsWith('gpu.')), []);
    assert.equal(run.report.simulated, true);
  });

  it('gives the same report from its bundle', async () => {
    assert.deepEqual(run.bundle.report, run.report);
    assert.deepEqual(await replay(run.bundle), run.report);
  });

  for (const [name, config] of [['page_faults', 2], ['context_switches', 3], ['task_clock', 1]])
    it(`fails ${name} when perf counts too few, too many or none`, async () => {
      for (const factor of [0.5, 20, 0]) {
        const report = await replay(run.bundle, new RegExp(`^read event 1:0x${config}\\b`), countsTimes(factor));
        assert.equal(byName(report)[name].result, 'fail', `x ${factor}`);
      }
    });

  it("fails cpu_time when the process's clock runs at twice the speed", async () => {
    const report = await replay(run.bundle, /^clock -/, (answer) => (answer.result = answer.result * 2));
    assert.equal(byName(report).cpu_time.result, 'fail');
  });

  it('fails sys.cpu_util when /proc/stat stands still', async () => {
    const report = await replay(run.bundle, /^file \/proc\/stat$/, (answer) => (answer.text = 'cpu 1 1 1 1\ncpu0 1 1 1 1\n'));
    assert.equal(byName(report)['sys.cpu_util'].result, 'fail');
  });

  it("fails each of the GPU's invariants when one of the driver's counts is too high", async () => {
    const sound = run.report.checks.filter(({ name, result }) => name.startsWith('gpu.check_') && result === 'pass');
    const unproven = new Set(sound.map(({ name }) => name));
    assert.ok(unproven.size >= 5, [...unproven].join());
    for (const setTo of gpuCounts(run.bundle)) {
      const failed = failures(await replay(run.bundle, /^memory of/, setTo(4_000_000_000n)));
      if (!failed.some((name) => unproven.has(name))) continue;
      // A count that no GPU could give leaves the invariant empty, which must not pass for an idle GPU. A word
      // of which that is not so is a block's header, and proves nothing.
      if (failures(await replay(run.bundle, /^memory of/, setTo(1n << 50n))).includes('gpu.counters'))
        for (const name of failed) unproven.delete(name);
      if (unproven.size === 0) break;
    }
    assert.deepEqual([...unproven], []);
  });

  it('fails gpu.counters when the driver gives empty samples', async () => {
    const report = await replay(run.bundle, /^memory of/, (answer) => delete answer.hex);
    assert.equal(byName(report)['gpu.counters'].result, 'fail');
  });
});

describe('a sysroot', { concurrency: 4 }, () => {
  it('passes sound sensors, and skips what needs the device itself', async () => {
    const checks = byName(await check(['--sysroot', sysroot()]));
    for (const name of Object.keys(SENSORS)) assert.equal(checks[name].result, 'pass', name);
    assert.equal(checks['sys.temp'].got, '41 °C');
    assert.match(checks.page_faults.remedy, /on the device itself/);
    assert.equal(checks['gpu.counters'].result, 'skipped');
  });

  for (const [name, [path, , lie]] of Object.entries(SENSORS))
    it(`fails ${name} alone when its file lies`, async () =>
      assert.deepEqual(failures(await check(['--sysroot', sysroot({ [path]: lie })])), [name]));

  it('checks the others when one is offered but then cannot be opened', async () => {
    const { bundle } = await bundled(['--sysroot', sysroot()]);
    const step = bundle.steps.indexOf('sensors: open');
    const opens = bundle.calls.find(({ call }) => call === 'open /proc/meminfo');
    opens.answers = [...opens.answers.filter((answer) => answer.step < step), { step, nth: 0, result: -2 }];
    const checks = byName(await replay(bundle));
    assert.deepEqual([checks['sys.mem_used'].result === 'pass', checks['sys.temp'].result], [false, 'pass']);
  });

  it('fails a current of nothing from a battery that feeds the device', async () =>
    assert.deepEqual(failures(await check(['--sysroot', sysroot({ [`${BATTERY}/current_now`]: 0 })])), ['sys.battery_current']));

  it('skips power on a charger, in the table too', async () => {
    const { code, stdout } = await hwscope(['check', '--sysroot', sysroot({ [`${BATTERY}/status`]: 'Charging' })]);
    assert.equal(code, 0);
    assert.match(stdout, /skipped +sys.power +a charger feeds the device\n +Fix: unplug it/);
    assert.match(stdout, /\n9 passed, 0 failed, \d+ skipped\n$/);
  });

  for (const product of ['T880', 'G52', 'G710'])
    it(`passes a simulated ${product}, live and from its bundle`, async () => {
      const { report, bundle } = await bundled(['--sysroot', sysroot(), '--simulate-gpu', product]);
      assert.deepEqual(failures(report), []);
      assert.equal(byName(report)['gpu.check_clock'].result, 'pass');
      assert.deepEqual(await replay(bundle), report);
    });

  it('keeps host names, serial numbers and addresses out of the bundle', async () => {
    const root = sysroot({
      'proc/sys/kernel/hostname': 'bench-seven',
      'proc/version': 'Linux version 6.1.0 (builder@bench-seven) #1',
      'proc/cpuinfo': 'processor\t: 0\nSerial\t\t: 10000000c0ffee42',
      [`${BATTERY}/serial_number`]: 'c0ffee43',
      'sys/class/power_supply/hid-c0:ff:ee:12:34:56-battery/scope': 'Device',
    });
    const { report, bundle, content } = await bundled(['--sysroot', root]);
    assert.doesNotMatch(content, /bench-seven|builder|c0ffee|c0:ff:ee/);
    assert.ok(!content.includes(root));
    assert.match(content, /Linux version 6\.1\.0/);
    assert.deepEqual(await replay(bundle), report);
  });
});

describe('a stand-in phone', { concurrency: 2 }, () => {
  const app = `${PACKAGE}:check${process.pid}`;

  async function checkGame(t, fps) {
    const phone = standInPhone({ plugged: 0 });
    for (const argv0 of [app, 'org.private.diary']) t.after((await startGame({ argv0 })).exit);
    phone.draw(fps);
    return bundled(['--app', app], { env: phone.env });
  }

  it("passes frames within the display's rate, and its bundle names no app", async (t) => {
    const { report, bundle, content } = await checkGame(t, 60);
    assert.equal(byName(report).frames.result, 'pass');
    assert.match(byName(report).frames.expected, /^120 fps/);
    assert.equal(byName(report)['sys.battery_level'].result, 'pass');
    assert.doesNotMatch(content, /example|diary|MainActivity|StatusBar/);
    assert.deepEqual(await replay(bundle), report);

    const slowDisplay = (answer) => (answer.text = answer.text?.replace(/^8333333/, '99999999'));
    assert.equal(byName(await replay(bundle, /^output dumpsys SurfaceFlinger --latency/, slowDisplay)).frames.result, 'fail');
  });

  it('asks a service that hangs only once', async () => {
    const phone = standInPhone({ mode: 'hang' });
    await check(['--sysroot', scratch()], { env: phone.env });
    const asked = phone.calls().filter(([tool]) => tool.endsWith('dumpsys')).map(([, service]) => service);
    assert.ok(asked.length > 0);
    assert.deepEqual(asked, [...new Set(asked)]);
  });
});

describe('bundles', () => {
  const folder = join(sourceFolder, 'tests/bundles');
  for (const name of readdirSync(folder))
    it(`${name} gives the results that it holds`, async () => {
      const replayed = byName(await check(['--replay', join(folder, name)]));
      for (const { name: checked, result, got } of JSON.parse(readFileSync(join(folder, name), 'utf8')).report.checks)
        assert.deepEqual([checked, replayed[checked]?.result, replayed[checked]?.got], [checked, result, got]);
    });

  it('refuses a file that is no bundle, and one that cannot be written', async () => {
    const file = join(scratch(), 'other.json');
    for (const [content, message] of [['{"hwscope_bundle":1,"cal', /damaged/], ['[]', /not a bundle/], ['{"hwscope_bundle":9}', /newer/]]) {
      writeFileSync(file, content);
      const { code, stderr } = await hwscope(['check', '--replay', file]);
      assert.ok(code > 1, content);
      assert.match(stderr, message);
    }
    assert.match((await hwscope(['check', '--bundle', join(file, 'below')])).stderr, /cannot write/);
  });
});
