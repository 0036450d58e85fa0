// /metrics, read by Prometheus' own tools.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, serve, sourceFolder, start, until } from '../support/hwscope.mjs';
import { send } from '../support/wire.mjs';

let real, simulated;
before(async () => ([real, simulated] = await Promise.all([serve(), serve({ args: ['--simulate-gpu', 'G710'] })])));
after(() => Promise.all([real.stop(), simulated.stop()]));

const scrape = async (server) => (await send(`${server.url}/metrics`)).text;
const samplesOf = (text) =>
  new Map([...text.matchAll(/^(hwscope_.*) (\S+)$/gm)].map(([, key, value]) => [key, +value]));

test('promtool finds no fault, and every sample has its device and says whether it is simulated', async () => {
  await Promise.all(
    [real, simulated].map(async (server) => {
      const text = await scrape(server);
      const promtool = start('promtool', ['check', 'metrics']);
      promtool.child.stdin.end(text);
      const { code, stdout, stderr } = await promtool.done;
      assert.equal(code, 0, stdout + stderr);
      assert.match(text, /^hwscope_sys_mem_used_bytes{/m);
      for (const key of samplesOf(text).keys())
        assert.match(key, new RegExp(`{device="[^"]+",simulated="${server === simulated}"`));
    }),
  );
});

test('counters rise, and never fall', async () => {
  const counters = async () => [...samplesOf(await scrape(simulated))].filter(([key]) => key.includes('_total{'));
  let earlier = new Map(await counters());
  let rises = 0;
  await until(async () => {
    const later = await counters();
    for (const [key, value] of later) assert.ok(value >= (earlier.get(key) ?? 0), key);
    if (later.some(([key, value]) => key.startsWith('hwscope_gpu_') && value > earlier.get(key))) rises++;
    earlier = new Map(later);
    return rises === 2;
  }, 'a GPU counter to rise twice');
});

test('a real Prometheus scrapes two servers by the example configuration', async (t) => {
  const folder = scratch();
  const example = readFileSync(join(sourceFolder, 'deploy/prometheus.yml'), 'utf8');
  const hosts = [real, simulated].map(({ url }) => new URL(url).host);
  const configuration = example.replace(/(?<=targets: \[')[^']+/g, () => hosts.shift()).replace('15s', '2s');
  assert.doesNotMatch(configuration, /undefined/);
  writeFileSync(join(folder, 'prometheus.yml'), configuration);
  const options = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', '--web.listen-address=127.0.0.1:0'];
  const { child, output, done } = start('prometheus', options, { cwd: folder });
  t.after(() => child.kill() && done);
  const address = await until(() => output.stderr.match(/Listening on" address=(127.0.0.1:\d+)/)?.[1], 'Prometheus');

  const result = await until(async () => {
    const { json } = await send(`http://${address}/api/v1/query?query=hwscope_sys_mem_used_bytes`);
    return json?.data?.result.length === 2 && json.data.result;
  }, 'both scrapes');
  assert.deepEqual(result.map(({ metric }) => `${metric.instance} ${metric.simulated}`).sort(), [
    '1A2B3C false',
    '4D5E6F true',
  ]);
  for (const { value } of result) assert.ok(value[1] > 1e6);
});
