import { execFileSync } from 'node:child_process';
import { buildFolder } from '../support/hwscope.mjs';
import { alternate, report } from './measure.mjs';

const { ns } = await alternate({ ns: () => JSON.parse(execFileSync(`${buildFolder}/tests/bench/annotate`)) });
report('Begin or end a span', { value: ns.span, unit: 'ns', atMost: 100 });
report('Add a marker', { value: ns.mark, unit: 'ns', atMost: 100 });
report("Add to a program's counter", { value: ns.count, unit: 'ns', atMost: 100 });
report('An annotation call without hwscope', { value: ns.detached, unit: 'ns' });
