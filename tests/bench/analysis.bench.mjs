// Exporting and comparing sessions of 100 series at 1 kHz, through the real commands.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { binary, newStore, start } from '../support/hwscope.mjs';
import { makeSessions } from '../support/stores.mjs';
import { alternate, digits, report, timed } from './measure.mjs';

const VALUES_A_SECOND = 101 * 1000;

const db = newStore();
const hour = String(await makeSessions(db, '-d 3600 -i 1 -s 100'));
const secondHour = String(await makeSessions(db, '-d 3600 -i 1 -s 100'));

/** Runs a command with its output thrown away, and gives its time in ms and its peak resident memory in MB. */
async function measure(...args) {
  let peakKb = 0;
  const ms = await timed(async () => {
    const { child, done } = start(binary, [...args, '--db', db], { stdio: ['ignore', 'ignore', 'pipe'] });
    const watch = setInterval(() => {
      if (child.exitCode === null)
        peakKb = Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1] ?? peakKb);
    }, 25);
    const { code, stderr } = await done.finally(() => clearInterval(watch));
    assert.equal(code, 0, stderr);
  });
  return { ms, mb: peakKb / 1024 };
}

const exporting = (format, seconds) => () => measure('export', hour, '--format', format, '--to', `${seconds}s`);
const millionsASecond = (seconds, { ms }) => (seconds * VALUES_A_SECOND) / ms / 1000;

const short = await alternate(
  { csv: exporting('csv', 120), json: exporting('json', 60), perfetto: exporting('perfetto', 60) },
  3,
);
const whole = await exporting('csv', 3600)();
const others = [
  `JSON ${digits(millionsASecond(60, short.json))}`,
  `trace ${digits(millionsASecond(60, short.perfetto))}`,
];
report('Export of 1 hour x 1 kHz x 101 series to CSV', {
  value: millionsASecond(3600, whole),
  unit: 'M values/s',
  atLeast: 10,
  detail: `${others.join(', ')}, SQLite ${digits(millionsASecond(10, await exporting('sqlite', 10)()))}`,
});
report("Memory of that export, against 2 minutes'", {
  value: whole.mb / short.csv.mb,
  atMost: 1.2,
  detail: `${digits(whole.mb)} MB and ${digits(short.csv.mb)} MB resident, with shared libraries`,
});

const answers = await alternate({
  whole: () => measure('compare', hour, secondHour),
  range: () => measure('compare', hour, secondHour, '--from', '123.4567s', '--to', '3456.789s'),
  report: () => measure('compare', hour, secondHour, '--format', 'html'),
});
report('Comparison of two such hours, from start to exit', {
  ...answers.estimate((round) => Math.max(round.whole.ms, round.range.ms)),
  unit: 'ms',
  atMost: 1000,
  detail: `whole ${digits(answers.whole.ms)} ms, a range ${digits(answers.range.ms)} ms, as a report ${digits(answers.report.ms)} ms`,
});
