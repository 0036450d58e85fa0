// What every benchmark shares: alternating runs, medians, and the rows of the one table.

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs each contender in turn, `rounds` times over, so that all meet the same noise. A contender gives a number
 * or an object of numbers; the result holds their medians under the contender's name.
 */
export async function alternate(contenders, rounds = 5) {
  const runs = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(contenders)) runs[name].push(await run());
  const middle = (results) =>
    typeof results[0] === 'number'
      ? median(results)
      : Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((one) => one[key]))]));
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, middle(results)]));
}

/** How long `work` takes, in ms. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const digits = (value) => (Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3))));

/**
 * Prints one row. `atMost` or `atLeast` is the target for `value`; `detail` holds the figures behind a ratio.
 */
export function report(what, { value, unit = '', atMost, atLeast, detail = '' }) {
  const amount = (number, text = digits(number)) => `${text} ${unit}`.trim().replace(' %', '%');
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const limit = atMost ?? atLeast;
  const target = limit === undefined ? '' : `${atMost === undefined ? '≥' : '≤'} ${amount(limit, limit)}`;
  const shown = amount(value, unit === '%' && value > 99 ? value.toFixed(2) : digits(value));
  console.log(`| ${what} | ${shown} | ${target}${met ? '' : ' **missed**'} | ${detail} |`);
}
