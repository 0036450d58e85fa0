// A flame graph's data for any range of an hour, through the real binary's HTTP API.
import assert from 'node:assert/strict';
import { serve } from '../support/hwscope.mjs';
import { storeStacks } from '../support/stacks.mjs';
import { alternate, digits, report, timed } from './measure.mjs';

const HOUR_MS = 3_600_000;

for (const stacks of [5000, 50_000]) {
  const server = await serve({ db: await storeStacks(HOUR_MS / 1000, [], `-${stacks}`) });
  const windows = {};
  for (let ms = HOUR_MS; ms > 1000; ms /= 3) {
    const from = (HOUR_MS - ms) / 3;
    windows[digits(ms / 1000)] = () =>
      timed(async () => {
        const response = await fetch(`${server.url}/api/v1/sessions/1/profile?from=${from}&to=${from + ms}`);
        assert.equal(response.status, 200);
        await response.arrayBuffer();
      });
  }
  const times = await alternate(windows);
  const [slowest] = Object.entries(times).sort((a, b) => b[1] - a[1])[0];
  report(`Slowest profile of a range of an hour at 999 Hz, with ${stacks} different stacks`, {
    ...times.estimate((round) => round[slowest]),
    unit: 'ms',
    atMost: 100,
    detail: `a window of ${slowest} s, among ${Object.keys(windows).length} widths`,
  });
  await server.stop();
}
