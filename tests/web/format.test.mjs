import assert from 'node:assert/strict';
import test from 'node:test';
import { address, curlCommand, parseHash, splitList } from '../../web/core/address.js';
import { deviceFacts } from '../../web/core/describe.js';
import { formatDuration, formatTime, formatValue, valueUnit } from '../../web/core/format.js';

test('a value gets the prefix that suits it', () => {
  for (const [value, unit, text] of [
    [1.25e9, 'bytes/s', '1.25 GB/s'],
    [848e6, 'Hz', '848 MHz'],
    [999_960, 'Hz', '1.00 MHz'],
    [16.666, 'ms', '16.7 ms'],
    [0.25, 'ms', '250 µs'],
    [2e6, 'ns/s', '2 ms/s'],
    [0.35, 'W', '350 mW'],
    [12_345, '/s', '12.3 k/s'],
    [12, '/s', '12/s'],
    [4.2e6, 'cycles', '4.20 M cycles'],
    [1250, '%', '1250%'],
    [-3.5, '°C', '-3.50 °C'],
    [0.5, '', '0.50'],
    [7, 'constructor', '7 constructor'],
  ])
    assert.equal(formatValue(value, unit), text);
});

test('what was not measured never reads as 0', () => {
  assert.deepEqual(
    [null, undefined, NaN, Infinity, 0].map((value) => formatValue(value, 'bytes')),
    ['–', '–', '–', '–', '0 B'],
  );
});

test('a count is shown as a rate', () => {
  assert.equal(valueUnit({ kind: 'count', unit: 'bytes' }), 'bytes/s');
  assert.equal(valueUnit({ kind: 'count', unit: 'J' }), 'W');
  assert.equal(valueUnit({ kind: 'gauge', unit: 'bytes' }), 'bytes');
});

test('times have just the decimals that tell neighbours apart', () => {
  assert.equal(formatTime(65_000), '1:05');
  assert.equal(formatTime(59_990, 100), '1:00.0');
  assert.equal(formatTime(3_723_004, 2), '1:02:03.004');
  assert.deepEqual([1500, 59_999, 3_660_000].map(formatDuration), ['1.50 s', '1 min 0 s', '1 h 1 min']);
});

test('an address gives back what was put into it', () => {
  const query = { series: 'a+b=c/d&e#f?,cpu.cycles@cpu1', search: "100% <b>'" };
  const { path, params } = parseHash(`#${address('/sessions/3', { ...query, none: null, off: false, empty: [] })}`);
  assert.equal(path, '/sessions/3');
  assert.deepEqual(Object.fromEntries(params), query);
});

test('lists split on commas outside brackets, braces and PMU terms', () => {
  assert.deepEqual(splitList(' a, x=max(b,c) ,,cpu/event=1,umask=2/,y={d,e}/f,g/h'), [
    'a',
    'x=max(b,c)',
    'cpu/event=1,umask=2/',
    'y={d,e}/f',
    'g/h',
  ]);
});

test('a curl command cannot be broken out of, and holds no token', () => {
  assert.equal(
    curlCommand("http://h/?a=';ls'", true),
    `curl -H "Authorization: Bearer $HWSCOPE_TOKEN" 'http://h/?a=%27;ls%27'`,
  );
});

test('equal clusters are described once', () => {
  const cluster = (cpus, core) => ({ cpus, core, max_khz: 2_600_000 });
  const cpu = { clusters: [cluster([0, 1], 'A55'), cluster([2, 3], 'A55'), cluster([4], 'X3')] };
  assert.deepEqual(deviceFacts({ cpu }), ['4 × A55 2.60 GHz + 1 × X3 2.60 GHz']);
});
