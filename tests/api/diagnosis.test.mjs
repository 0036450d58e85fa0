// hwscope diagnose and GET /sessions/ID/diagnosis.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gauge, storeDescribed } from '../support/described.mjs';
import { hwscope, hwscopeJson, newStore, serve } from '../support/hwscope.mjs';

const diagnose = (db, id, ...args) => hwscopeJson(['diagnose', '--db', db, `${id}`, ...args]);
const idsOf = ({ findings }) => findings.map(({ id }) => id);
const gauges = (levels) =>
  Object.fromEntries(Object.entries(levels).map(([name, level]) => [name, gauge(level * 10, '', { scale: 0.1 })]));

/** Every figure of every rule that can hold at once, brought out by thresholds of 0. */
async function evidenceOf(db, id, from, to) {
  const { thresholds } = await diagnose(db, id);
  const zeros = thresholds.filter(({ name }) => !/target_fps|mw_per/.test(name)).map(({ name }) => `${name}=0`);
  const { findings, per_frame } = await diagnose(db, id, '--from', from, '--to', to, '--set', zeros.join());
  return Object.fromEntries(
    [...findings, { id: 'per frame', evidence: per_frame }].flatMap((one) =>
      one.evidence.map(({ label, value }) => [`${one.id}: ${label}`, value]),
    ),
  );
}

function assertAlike(figures, others, share) {
  assert.deepEqual(Object.keys(figures), Object.keys(others));
  for (const [label, value] of Object.entries(figures))
    assert.ok(Math.abs(value - others[label]) <= share * value, `${label}: ${value} and ${others[label]}`);
}

test('each phase of the simulated game gets its diagnosis, on each kind of GPU', async () => {
  const fragmentBound = ['gpu_bound', 'fragment_bound', 'arithmetic_bound', 'overdraw'];
  const memoryBound = [
    'gpu_bound',
    'fragment_bound',
    'shader_cores_starved',
    'memory_stalls',
    'severe_memory_stalls',
    'slow_memory',
  ];
  const phases = { menu: [], fragment: fragmentBound, bandwidth: memoryBound, idle: [] };
  await Promise.all(
    ['G52', 'G710', 'G720'].map(async (gpu) => {
      const db = newStore();
      await hwscopeJson(['record', '--db', db, '--simulate-gpu', gpu, '-e', 'gpu.overview', '--duration', '11s']);
      for (const [place, [phase, expected]] of Object.entries(phases).entries()) {
        const found = await diagnose(db, 1, '--from', `${3 * place + 0.3}s`, '--to', `${3 * place + 1.6}s`);
        assert.deepEqual(
          idsOf(found).filter((id) => id !== 'bandwidth_cost'),
          expected,
          `${gpu}, ${phase}`,
        );
        assert.deepEqual([found.limit, found.simulated], [expected.length > 0 ? 'gpu' : 'none', true]);
      }
      const steady = await evidenceOf(db, 1, '6.4s', '8.6s');
      assert.ok(Object.keys(steady).length >= 15);
      assertAlike(await evidenceOf(db, 1, '7.2s', '7.8s'), steady, 0.25);
      const late = steady['slow_memory: Read beats later than 256 cycles'];
      assert.ok(late > 25 && late < 100, `${late}`);
      const { timeline } = await diagnose(db, 1);
      const limits = timeline.map(({ limit }) => limit).filter((limit) => limit !== 'unknown');
      assert.deepEqual(
        limits.filter((limit, place) => limit !== limits[place - 1]),
        ['none', 'gpu', 'none'],
      );
    }),
  );
});

test('each rule holds past its threshold, and not before', async () => {
  const busy = { 'gpu.util': 95 };
  const units = { 'gpu.MaliALUUtil': 81, 'gpu.MaliLSUtil': 81, 'gpu.MaliVarUtil': 81, 'gpu.MaliTexUtil': 81 };
  const late = { 'gpu.MaliExtBusRdBt': 100, 'gpu.MaliExtBusRdLat256': 10, 'gpu.MaliExtBusRdLat320': 10 };
  const cases = [
    ['frame_cap', 'frame.fps', 58.3, 58.1],
    ['frame_cap', 'frame.fps', 61.7, 120],
    ['gpu_bound', 'gpu.util', 90.1, 89.9],
    ['cpu_bound', 'app.busiest_thread', 90.1, 89.9],
    ['cpu_bound', 'gpu.util', 50, 95, { 'app.busiest_thread': 99 }],
    ['gpu_bound', 'frame.fps', 40, 60, busy],
    ['cpus_saturated', 'sys.cpu_util', 90.1, 89.9],
    ['fragment_bound', 'gpu.MaliMainQueueUtil', 90.1, 89.9, busy],
    ['fragment_bound', 'gpu.util', 95, 50, { 'gpu.MaliFragQueueUtil': 99 }],
    ['non_fragment_bound', 'gpu.MaliCompQueueUtil', 90.1, 89.9, { ...busy, 'gpu.MaliVertQueueUtil': 5 }],
    ['serialised_queues', 'gpu.MaliNonFragQueueUtil', 89.9, 90.1, { ...busy, 'gpu.MaliFragQueueUtil': 50 }],
    ['arithmetic_bound', 'gpu.MaliALUUtil', 80.1, 79.9, busy],
    ['load_store_bound', 'gpu.MaliLSUtil', 82, 80.5, { ...busy, ...units }],
    ['varying_bound', 'gpu.MaliVarUtil', 82, 80.5, { ...busy, ...units }],
    ['texture_bound', 'gpu.MaliTexUtil', 82, 80.5, { ...busy, ...units }],
    ['shader_cores_starved', 'gpu.MaliTexUtil', 79.9, 80.1, { ...busy, 'gpu.MaliALUUtil': 20 }],
    ['memory_stalls', 'gpu.MaliExtBusWrStallRate', 10.1, 9.9],
    ['severe_memory_stalls', 'gpu.MaliExtBusRdStallRate', 30.1, 29.9],
    ['slow_memory', 'gpu.MaliExtBusRdLat384', 5.1, 4.9, late],
    ['bandwidth_cost', 'gpu.bandwidth', 5.1e9, 4.9e9],
    ['overdraw', 'gpu.MaliFragOverdraw', 3.1, 2.9],
    ['poor_culling', 'gpu.MaliGeomVisibleRate', 75.1, 74.9],
    ['unseen_geometry', 'gpu.MaliGeomTotalPrim', 1000, 0, { 'gpu.MaliGeomVisibleRate': 0 }],
    ['tiny_triangles', 'gpu.MaliGeomSampleCullRate', 10.1, 9.9],
    ['poor_vertex_reuse', 'gpu.MaliGeomPosShadThreadPerPrim', 1.6, 1.4],
    ['interrupt_load', 'gpu.MaliGPUIRQUtil', 3.1, 2.9],
    ['over_budget', 'gpu.MaliGPUActiveCy', 301e6, 299e6, { 'frame.count': 30 }],
    ['cpu_branch_misses', 'cpu.branch_mpki', 10.1, 9.9],
    ['cpu_instruction_misses', 'cpu.l1i_mpki', 20.1, 19.9],
    ['cpu_data_misses', 'cpu.l1d_mpki', 20.1, 19.9],
    ['cpu_memory_misses', 'cpu.l3_mpki', 10.1, 9.9, { 'cpu.l2_mpki': 1 }],
  ];
  const device = { gpus: [{ max_hz: 600e6 }] };
  const db = await storeDescribed(
    cases.flatMap(([, name, holds, fails, others]) =>
      [holds, fails].map((level) => ({ device, length: 100, series: gauges({ ...others, [name]: level }) })),
    ),
  );
  for (const [place, [id, name]] of cases.entries()) {
    const finding = (await diagnose(db, 2 * place + 1)).findings.find((one) => one.id === id);
    assert.ok(finding?.advice && finding.origin && finding.evidence[0].threshold !== null, `${id} by ${name}`);
    assert.ok(!idsOf(await diagnose(db, 2 * place + 2)).includes(id), `${id} by ${name} holds too early`);
  }
});

test('thresholds can be changed, and the target is the display’s rate until then', async (t) => {
  const db = await storeDescribed([
    { series: gauges({ 'frame.fps': 90, 'gpu.util': 85 }), conditions: { display_hz: '90' } },
  ]);
  const capped = await diagnose(db, 1);
  assert.equal(capped.limit, 'frame_cap');
  assert.equal(capped.findings[0].evidence.find(({ series }) => series === 'gpu.util').value, 85);
  const changed = await diagnose(db, 1, '--set', 'Target-FPS = 120', '--set', 'gpu_busy=80%');
  assert.deepEqual([changed.limit, changed.findings[0].origin], ['gpu', 'your own setting']);
  const server = await serve({ db });
  t.after(server.stop);
  assert.deepEqual(await server.api('GET', '/sessions/1/diagnosis?thresholds=target_fps=120,gpu_busy=80'), changed);
  for (const [typed, words] of Object.entries({
    'gpu_bussy=80': /did you mean gpu_busy/,
    'overdraw=high': /number/,
    'target_fps=0': /no value/,
  })) {
    const { code, stderr } = await hwscope(['diagnose', '--db', db, '1', '--set', typed]);
    assert.equal(code, 2);
    assert.match(stderr, words);
  }
});

test('throttling shows where it happened, and a low clock alone is not proof', async () => {
  const series = { 'sys.cpu_freq': gauge(3e8, 'Hz'), 'sys.cpu_freq_cap@cluster0': gauge(2e9, 'Hz') };
  const markers = [
    [1000, 'throttling began', 'system', 'throttling_began'],
    [1500, 'throttling ended', 'system', 'throttling_ended'],
    [200, 'throttling began'],
  ];
  const db = await storeDescribed([{ series, markers, length: 2000 }]);
  const { findings, timeline } = await diagnose(db, 1);
  assert.deepEqual([findings[0].id, findings[0].evidence[0].value], ['throttled', 25]);
  assert.deepEqual(
    timeline.map(({ to, findings: ids }) => `${to} ${ids}`),
    ['1000 ', '1500 throttled', '2000 '],
  );
  assert.deepEqual(idsOf(await diagnose(db, 1, '--to', '1s')), []);
});

test('without counters it names the preset, and without a clock it says that it estimates', async () => {
  const db = await storeDescribed([
    { series: { 'prog.n': 1 } },
    { series: { 'gpu.MaliGPUActiveCy': 58e6 }, device: { gpus: [{ max_hz: 600e6 }] } },
    { series: { 'prog.n': 1 }, device: { sources: [{ name: 'gpu', available: false, reason: 'no Mali here' }] } },
  ]);
  const hint = ({ missing }) => missing.find(({ preset }) => preset === 'gpu.overview').hint;
  const blind = await diagnose(db, 1);
  assert.deepEqual([blind.limit, blind.findings], ['unknown', []]);
  assert.match(hint(blind), /record -e overview,gpu\.overview/);
  assert.equal((await diagnose(db, 2)).title, 'GPU bound (estimated)');
  assert.match(hint(await diagnose(db, 3)), /no Mali here/);
  const { presets } = await hwscopeJson(['list', '--simulate-gpu', 'G710']);
  for (const { preset } of blind.missing)
    assert.ok(
      presets.some(({ name }) => name === preset),
      preset,
    );
});

test("with a target the limit is the target's, and a busy machine is a finding of its own", async () => {
  const run = (own, target) => ({
    target,
    device: { cpu: { online: [0, 1, 2, 3] } },
    series: gauges({ 'sys.cpu_util': 99, ...(own && { 'app.cpu_util': own, 'app.busiest_thread': own / 8 }) }),
  });
  const db = await storeDescribed([run(1, { app: 'redis' }), run(380, { pid: 7 }), run(0, { pid: 7 }), run(0, {})]);
  const found = await Promise.all([1, 2, 3, 4].map((id) => diagnose(db, id)));
  assert.deepEqual(
    found.map((one) => `${one.limit} ${idsOf(one)}`),
    ['none busy_machine', 'cpu cpus_saturated', 'unknown busy_machine', 'cpu cpus_saturated'],
  );
});

test('a game that caps itself is at its cap, unless it is saturated, unsteady or told otherwise', async () => {
  const cases = [
    ['frame_cap', 29.7, 40],
    ['frame_cap', 40, 40, '120'],
    ['frame_cap', 60, 40, '144'],
    ['gpu', 30, 95],
    ['none', 37, 40],
    ['none', (t) => (t < 2000 ? 20 : 40), 40],
    ['frame_cap', 30, 60, '60'],
    ['frame_cap', 40, 60, '120'],
  ];
  const db = await storeDescribed(
    cases.map(([, fps, load, hz]) => ({
      length: 4000,
      conditions: hz ? { display_hz: hz } : {},
      device: { gpus: [{ max_hz: 600e6 }] },
      series: {
        'frame.fps': gauge((t) => 10 * (typeof fps === 'function' ? fps(t) : fps), 'fps', { scale: 0.1 }),
        ...gauges({ 'gpu.util': load, 'frame.count': 30, 'gpu.MaliGPUActiveCy': 400e6 }),
      },
    })),
  );
  for (const [place, [limit]] of cases.entries()) assert.equal((await diagnose(db, place + 1)).limit, limit, `${place}`);
  const capped = await diagnose(db, 1);
  assert.deepEqual([idsOf(capped), capped.thresholds[0].value, capped.timeline.length], [['frame_cap'], 30, 1]);
  assert.deepEqual(idsOf(await diagnose(db, 1, '--set', 'target_fps=60')), ['over_budget']);
  // 20 ms of work misses a refresh of 16.7 ms, while 15 ms would fit in two of 8.3 ms.
  const [missing, fitting] = [await diagnose(db, 7), await diagnose(db, 8)];
  assert.equal(missing.title, 'At the frame cap: its own, of 30 fps, or missing refreshes');
  assert.deepEqual([idsOf(missing), missing.findings[1].evidence[0].value], [['frame_cap', 'misses_refresh'], 120]);
  assert.deepEqual(idsOf(fitting), ['frame_cap']);
});

test('an estimated load is no proof that the GPU is the limit, but its counted cycles are', async () => {
  const estimate = (value, unit) => gauge(value, unit, { estimated: true });
  const run = (cycles) => ({
    device: { gpus: [{ max_hz: 600e6 }] },
    series: {
      'gpu.util': estimate(99, '%'),
      'gpu.freq': estimate(cycles * 10, 'Hz'),
      'gpu.MaliGPUActiveCy': cycles,
      ...gauges({ 'frame.fps': 30, 'sys.cpu_util': 10 }),
    },
  });
  const db = await storeDescribed([run(20e6), run(58e6)]);
  const idle = await diagnose(db, 1);
  assert.deepEqual([idle.limit, idsOf(idle)], ['unknown', []]);
  assert.match(idle.missing.find(({ rules }) => rules.includes('gpu_bound')).hint, /estimated at 99%/);
  assert.equal((await diagnose(db, 2)).limit, 'gpu');
});

test('loss is shown, and the frames that were kept do not speak for a range that lost some', async () => {
  const series = { 'frame.count': (t) => (t === 700 ? null : 6), 'frame.fps': { formula: 'frame.count / seconds' } };
  const db = await storeDescribed([{ series, lost: { frames: 7 } }]);
  assert.deepEqual([idsOf(await diagnose(db, 1)), idsOf(await diagnose(db, 1, '--to', '0.7s'))], [[], ['frame_cap']]);
  assert.equal((await diagnose(db, 1)).lost.frames, 7);
  assert.match((await hwscope(['diagnose', '--db', db, '1'])).stdout, /7 frames lost/);
});

test("with steady samples, no figure depends on the range's length or the interval", async () => {
  const run = (interval) => {
    const perSecond = (rate) => (rate * interval) / 1000;
    const counts = { 'frame.count': 20, 'gpu.cycles': 580e6, 'app.cpu_time': 5e8, 'sys.energy': 10, 'cpu.instructions': 1e9 };
    const more = { 'cpu.misses': 3e7, 'gpu.bytes': 6e9, 'gpu.MaliExtBusRdBt': 1000, 'gpu.MaliExtBusRdLat0': 400 };
    const late = { 'gpu.MaliExtBusRdLat256': 100, 'gpu.MaliExtBusRdLat320': 100 };
    const formulas = {
      'frame.fps': 'frame.count / seconds',
      'cpu.l2_mpki': '1000 * cpu.misses / cpu.instructions',
      'gpu.bandwidth': 'gpu.bytes / seconds',
      'gpu.MaliExtBusRdLat384': ['Bt', 'Lat0', 'Lat256', 'Lat320'].map((name) => `gpu.MaliExtBusRd${name}`).join(' - '),
    };
    const series = [
      ...Object.entries({ ...counts, ...more, ...late }).map(([name, rate]) => [name, perSecond(rate)]),
      ...Object.entries(formulas).map(([name, formula]) => [name, { formula }]),
    ];
    return { interval, length: 8000, device: { gpus: [{ max_hz: 600e6 }] }, series: Object.fromEntries(series) };
  };
  const db = await storeDescribed([run(100), run(500)]);
  const short = await evidenceOf(db, 1, '1s', '1.3s');
  assert.equal(short['slow_memory: Read beats later than 256 cycles'], 60);
  for (const id of [1, 2]) assertAlike(await evidenceOf(db, id, '1s', '8s'), short, 1e-6);
});

test('quick frames and a stall are at no cap, whatever their mean', async () => {
  const run = (lengths) => {
    let end = 0;
    const frames = lengths.map((ms) => [end, (end += ms)]);
    return {
      frames,
      streams: [{ period: 10, width: 1, rows: frames.map((times) => [...times, 1]) }],
      series: { 'frame.count': { period: 10 }, 'frame.fps': { formula: 'frame.count / seconds' } },
    };
  };
  const db = await storeDescribed([run([...Array(59).fill(3), 823]), run(Array(60).fill(1000 / 60))]);
  assert.deepEqual([idsOf(await diagnose(db, 1)), idsOf(await diagnose(db, 2))], [[], ['frame_cap']]);
});
