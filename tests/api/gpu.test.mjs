// The real binary on the simulated Mali driver, and on a machine with no GPU.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { hwscope, hwscopeJson, newStore, scratch, seriesOf, serve } from '../support/hwscope.mjs';

const record = (product, ...args) => hwscopeJson(['record', '--db', newStore(), '--simulate-gpu', product, ...args]);

test('info describes a GPU behind each handshake', async () => {
  const expected = {
    T880: ['Mali-T880', 'UK 10.6', 'vinstr'],
    'mali-g52': ['Mali-G52', 'JM 11.31', 'vinstr'],
    G78: ['Mali-G78', 'JM 11.47', 'kinstr_prfcnt'],
    'Immortalis-G720': ['Immortalis-G720', 'CSF 1.31', 'kinstr_prfcnt'],
  };
  for (const [product, facts] of Object.entries(expected)) {
    const { gpus, sources } = await hwscopeJson(['info', '--simulate-gpu', product]);
    assert.deepEqual([gpus[0].name, gpus[0].driver_abi, gpus[0].interface], facts);
    assert.equal(gpus[0].max_hz, 850e6);
    assert.equal(sources.find(({ name }) => name === 'gpu').available, true);
  }
});

test('a recording of gpu.all is labelled simulated and its counters agree', async () => {
  for (const product of ['G52', 'G720']) {
    const summary = await record(product, '-e', 'gpu.all', '--interval', '10ms', '--duration', '300ms');
    const of = (name) => seriesOf(summary, `gpu.${name}`);
    assert.equal(summary.session.simulated, true);
    assert.ok(summary.series.length > 150);
    assert.ok(of('MaliGPUActiveCy').total > 0);
    const beats = of('MaliExtBusRdBt').mean + of('MaliExtBusWrBt').mean;
    assert.ok(Math.abs(of('bandwidth').mean / (beats * 16) - 1) < 1e-4);
    for (const { name, unit, mean } of summary.series)
      assert.ok(mean !== null && mean >= 0 && (unit !== '%' || mean <= 100), `${name} is ${mean}`);
  }
});

test('the server samples the simulated GPU on request', async (t) => {
  const server = await serve({ args: ['--simulate-gpu', 'G710'] });
  t.after(server.stop);
  assert.equal((await server.api('GET', '/device')).gpus[0].name, 'Mali-G710');
  const now = await server.api('GET', '/now?series=gpu.freq');
  assert.ok(seriesOf(now, 'gpu.freq').value >= 200e6);
});

test('with no GPU, its counters cannot be measured but any product can be listed', async () => {
  const nothing = ['--sysroot', scratch()];
  const { code, stderr } = await hwscope(['record', ...nothing, '--db', newStore(), '-e', 'MaliFragOverdraw']);
  assert.equal(code, 3);
  assert.match(stderr, /no GPU was found/);
  assert.deepEqual((await hwscopeJson(['info', ...nothing])).gpus, []);
  const { counters } = await hwscopeJson(['list', ...nothing, '--gpu', 'Mali G1-Pro']);
  assert.ok(counters.some(({ name }) => name === 'gpu.MaliRTUUtil'));
});

test('an unknown product is wrong usage, answered with the known ones', async () => {
  for (const args of [
    ['list', '--gpu'],
    ['info', '--simulate-gpu'],
  ]) {
    const { code, stderr } = await hwscope([...args, 'G999']);
    assert.equal(code, 2);
    assert.match(stderr, /G720/);
  }
});
