// What every benchmark shares: alternating runs, medians with their intervals, and the rows of the one table.

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The median of `values`, with the order statistics that hold the true median 19 times in 20, whatever the
 * distribution. Under six values they are the least and the greatest, which hold it less often.
 */
export function estimate(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const count = sorted.length;
  let outside = -1;
  for (let ways = 1, tail = 0; (tail += ways / 2 ** count) <= 0.025; ways *= (count - outside) / (outside + 1)) outside++;
  outside = Math.max(outside, 0);
  return { value: median(sorted), low: sorted[outside], high: sorted[count - 1 - outside] };
}

/**
 * Runs each contender in turn, `rounds` times over and backwards every other time, so that all meet the same noise.
 * A contender gives a number or an object of numbers; the result holds their medians under the contender's name.
 * Its `estimate(figure)` works a figure out for each round, from that round's results by name.
 */
export async function alternate(contenders, rounds = 7) {
  const names = Object.keys(contenders);
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const name of round % 2 === 0 ? names : [...names].reverse()) runs[name].push(await contenders[name]());
  const ofRound = (_, round) => Object.fromEntries(names.map((name) => [name, runs[name][round]]));
  const middle = (results) =>
    typeof results[0] === 'number'
      ? median(results)
      : Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((one) => one[key]))]));
  const medians = Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, middle(results)]));
  return Object.defineProperty(medians, 'estimate', {
    value: (figure) => estimate(Array.from({ length: rounds }, ofRound).map(figure)),
  });
}

/** How long `work` takes, in ms. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const digits = (value) => (Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3))));

/**
 * Prints one row. `atMost` or `atLeast` is the target for `value`, and `low` to `high` its interval.
 * `detail` holds the figures behind a ratio.
 */
export function report(what, { value, low, high, unit = '', atMost, atLeast, detail = '' }) {
  const amount = (number, text = digits(number)) => `${text} ${unit}`.trim().replace(' %', '%');
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const limit = atMost ?? atLeast;
  const target = limit === undefined ? '' : `${atMost === undefined ? '≥' : '≤'} ${amount(limit, limit)}`;
  const figure = (number) => (unit === '%' && number > 99 ? number.toFixed(2) : digits(number));
  const shown = amount(value, figure(value)) + (low === undefined ? '' : ` (${figure(low)} to ${figure(high)})`);
  console.log(`| ${what} | ${shown} | ${target}${met ? '' : ' **missed**'} | ${detail} |`);
}
