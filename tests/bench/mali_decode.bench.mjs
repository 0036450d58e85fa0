import { execFileSync } from 'node:child_process';
import { buildFolder } from '../support/hwscope.mjs';
import { alternate, report } from './measure.mjs';

const decode = (product) => () => Number(execFileSync(`${buildFolder}/tests/bench/mali_decode`, [product]));
const { dump, blocks } = await alternate({ dump: decode('G710'), blocks: decode('G1-Ultra') });
const target = { unit: 'µs', atMost: 5 };
report('Decode all counters of a 16-core Mali-G710', { value: dump, ...target, detail: 'a 32-bit dump' });
report('Decode all counters of a 16-core Mali G1', { value: blocks, ...target, detail: '64-bit blocks' });
