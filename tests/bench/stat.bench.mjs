// What a run of `stat` costs, and the time that it reports for `true`, beside hyperfine without a shell.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { binary, scratch, seriesOf } from '../support/hwscope.mjs';
import { alternate, digits, report, timed } from './measure.mjs';

const RUNS = 300;
const file = join(scratch(), 'result.json');

/** Gives the ms that each run took in all, and the median of those that it reported. */
function contender(program, args, reported) {
  return async () => {
    const ms = await timed(() => execFileSync(program, args, { stdio: 'ignore' }));
    return { each: ms / RUNS, reported: reported(JSON.parse(readFileSync(file, 'utf8'))) };
  };
}

const stat = (...counters) =>
  contender(
    binary,
    ['stat', '--json', '-o', file, '-r', `${RUNS}`, ...counters, '--', 'true'],
    (document) => seriesOf(document, 'wall.time').median / 1e6,
  );

const found = await alternate({
  hyperfine: contender(
    'hyperfine',
    ['-N', '--style', 'none', '-r', `${RUNS}`, '--export-json', file, 'true'],
    ({ results }) => results[0].median * 1e3,
  ),
  timeAlone: stat('-e', 'wall.time'),
  byDefault: stat(),
});

for (const [what, name, figure, atMost] of [
  ["Time taken for each run of `stat -e wall.time -- true`, over hyperfine's", 'timeAlone', 'each', 1.2],
  ['The same with the default counters', 'byDefault', 'each', 2],
  ["The wall time that `stat -e wall.time` reports for `true`, over hyperfine's", 'timeAlone', 'reported', 1.05],
  ['The same with the default counters', 'byDefault', 'reported', 1.05],
])
  report(what, {
    ...found.estimate((round) => round[name][figure] / round.hyperfine[figure]),
    atMost,
    detail: `${digits(found[name][figure])} ms against ${digits(found.hyperfine[figure])} ms`,
  });
