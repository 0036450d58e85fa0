// How many frames took how long.
import { roundStep } from '../charts/axis.js';

const MOST_BARS = 60;

/**
 * Bars of equal width from 0 to the longest frame, or to six budgets: longer ones share the last bar.
 * @param {import('../core/types.js').Frames['histogram']} frames
 * @param {number} budgetMs
 */
export function histogramBars(frames, budgetMs) {
  const longest = frames.reduce((most, { ms }) => Math.max(most, ms), 0);
  const end = Math.min(Math.max(longest, 2 * budgetMs), 6 * budgetMs);
  const width = Math.max(1, roundStep(end / MOST_BARS));
  const bars = Array.from({ length: Math.floor(end / width) + 1 }, (_, index) => ({
    from: index * width,
    to: (index + 1) * width,
    count: 0,
    longest: /** @type {import('../core/types.js').Frame | null} */ (null),
  }));
  for (const frame of frames) {
    const bar = bars[Math.min(bars.length - 1, Math.floor(frame.ms / width))];
    bar.count += frame.count;
    if (frame.start != null && frame.ms >= (bar.longest?.ms ?? 0)) bar.longest = frame;
  }
  if (longest >= bars[bars.length - 1].to) bars[bars.length - 1].to = Infinity;
  return bars;
}
