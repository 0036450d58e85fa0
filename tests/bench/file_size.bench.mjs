// What a real recording of this machine costs on the disk.
import { statSync } from 'node:fs';
import { binary, hwscopeJson, newStore } from '../support/hwscope.mjs';
import { output, sql } from '../support/stores.mjs';
import { digits, report } from './measure.mjs';

const six = 'cpu-clock,task-clock,context-switches,cpu-migrations,page-faults,minor-faults';

/** Records into a store that exists already, so that its empty tables are not counted as growth. */
async function record(options) {
  const db = newStore();
  await hwscopeJson(['record', '--db', db, '--duration', '1ms']);
  await hwscopeJson(['delete', '--db', db, 'latest']);
  const before = statSync(db).size;
  // A shell's figures include those of the children it has waited for.
  const io = await output('sh', ['-c', '"$@" >/dev/null && cat /proc/$$/io', 'sh', binary, 'record', '--db', db, ...options]);
  const written = (field) => Number(io.match(new RegExp(`^${field}: (\\d+)`, 'm'))[1]);
  const values = await sql(
    db,
    `SELECT sum(row_count) FROM chunks JOIN series USING (session, stream)
     WHERE level = 0 AND kind <> 'derived' AND role <> 'internal'`,
  );
  return { growth: statSync(db).size - before, values: Number(values), calls: written('wchar'), device: written('write_bytes') };
}

const [fast, usual] = await Promise.all([
  record(['-a', '--per-cpu', '-e', six, '--interval', '1ms', '--duration', '100s']),
  record(['--duration', '100s']),
]);
const size = ({ growth, values }) => ({ value: growth / values, unit: 'bytes', detail: `${growth} bytes for ${values} values` });
report('File size a value: six software events per CPU at 1 ms for 100 s', { ...size(fast), atMost: 2 });
report('File size a value: the default overview for 100 s', { ...size(usual), atMost: 4 });
report("Bytes written to flash at 1 ms, against the file's growth", {
  value: Math.max(fast.calls, fast.device) / fast.growth,
  atMost: 5,
  detail: `${digits(fast.calls / 1e6)} MB passed to write(), ${digits(fast.device / 1e6)} MB sent to the device`,
});
