// Frame pacing: its figures and the histogram of frame times.
import { formatValue, plural } from '../core/format.js';
import { h } from '../ui/dom.js';
import { notice } from '../ui/notices.js';
import { figuresView } from './findings.js';
import { histogramBars } from './histogram.js';

/**
 * @param {import('../core/types.js').Frames} frames
 * @param {number} targetFps
 */
export function framesView(frames, targetFps) {
  const figures = [
    { label: 'Frames', value: frames.count, unit: '' },
    { label: 'Mean', value: frames.fps, unit: 'fps' },
    { label: '1% low', value: frames.one_percent_low, unit: 'fps' },
    { label: 'Median', value: frames.p50, unit: 'ms' },
    { label: '99th percentile', value: frames.p99, unit: 'ms' },
    { label: 'Longest', value: frames.max, unit: 'ms' },
    { label: 'Jank', value: frames.jank, unit: '' },
    { label: 'Big jank', value: frames.big_jank, unit: '' },
    { label: 'Stutter', value: frames.stutter && frames.stutter * 100, unit: '%' },
  ].flatMap(({ value, ...figure }) => (value === undefined ? [] : [{ ...figure, value }]));
  return h(
    'div',
    { class: 'stack' },
    figuresView(figures),
    !frames.count && frames.reason && notice({ message: frames.reason }),
    frames.histogram.length > 0 && histogramView(frames.histogram, 1000 / targetFps),
  );
}

/**
 * Heights go by the square root, so that a few long frames show beside thousands of good ones.
 * @param {import('../core/types.js').Frames['histogram']} histogram
 * @param {number} budgetMs
 */
function histogramView(histogram, budgetMs) {
  const bars = histogramBars(histogram, budgetMs);
  const tallest = Math.max(...bars.map(({ count }) => count));
  const elements = bars.map(({ from, to, count }, index) => {
    const bar = h('i', { class: from > budgetMs * 1.1 && 'over' });
    bar.style.height = count > 0 ? `max(2px, ${100 * Math.sqrt(count / tallest)}%)` : '0';
    const title = `${from} ms ${to === Infinity ? 'or more' : `to ${to} ms`}: ${plural(count, 'frame')}`;
    return h('div', { title }, bar, index % (bars.length > 30 ? 10 : 5) === 0 && h('span', {}, from));
  });
  const caption = `Frames by their time in ms, on a square-root scale. Orange is over the budget of ${formatValue(budgetMs, 'ms')}.`;
  return [
    h('div', { class: 'histogram', role: 'img', 'aria-label': 'Histogram of frame times' }, elements),
    h('p', { class: 'notice quiet' }, caption),
  ];
}
