// Frame pacing: its figures, the worst frames and the histogram of frame times.
import { formatTime, formatValue, plural } from '../core/format.js';
import { button, h } from '../ui/dom.js';
import { notice } from '../ui/notices.js';
import { figuresView } from './findings.js';
import { histogramBars } from './histogram.js';

/** @typedef {(frame: import('../core/types.js').Frame) => void} GoTo */

/**
 * @param {import('../core/types.js').Frames} frames
 * @param {number} targetFps
 * @param {GoTo} goTo
 */
export function framesView(frames, targetFps, goTo) {
  const { worst, longest_pause: pause } = frames;
  const figures = [
    { label: 'Frames', value: frames.count, unit: '' },
    { label: 'Mean', value: frames.fps, unit: 'fps' },
    { label: '1% low', value: frames.one_percent_low, unit: 'fps' },
    { label: 'Median', value: frames.p50, unit: 'ms' },
    { label: '99th percentile', value: frames.p99, unit: 'ms' },
    { label: 'Longest', value: frames.max, unit: 'ms', show: worst[0] && (() => goTo(worst[0])) },
    { label: 'Jank', value: frames.jank, unit: '' },
    { label: 'Big jank', value: frames.big_jank, unit: '' },
    { label: 'Stutter', value: frames.stutter && frames.stutter * 100, unit: '%' },
    { label: 'Pauses', value: frames.pauses || undefined, unit: '' },
    { label: 'Longest pause', value: pause?.ms, unit: 'ms', show: pause ? () => goTo(pause) : undefined },
  ].flatMap(({ value, ...figure }) => (value === undefined ? [] : [{ ...figure, value }]));
  return h(
    'div',
    { class: 'stack' },
    figuresView(figures),
    !frames.count && frames.reason && notice({ message: frames.reason }),
    frames.histogram.length > 0 && histogramView(frames.histogram, 1000 / targetFps, goTo),
    worst.length > 1 && worstView(worst, goTo),
  );
}

/** @type {(worst: import('../core/types.js').Frame[], goTo: GoTo) => HTMLElement} */
function worstView(worst, goTo) {
  const buttons = worst.map((frame) =>
    button([h('b', {}, formatValue(frame.ms, 'ms')), ` at ${formatTime(frame.start, 100)}`], () => goTo(frame)),
  );
  const label = h('span', { class: 'muted' }, 'Worst frames');
  return h('div', { class: 'row chips worst', role: 'group', 'aria-label': 'Worst frames' }, label, buttons);
}

/**
 * Heights go by the square root, so that a few long frames show beside thousands of good ones.
 * @param {import('../core/types.js').Frames['histogram']} histogram
 * @param {number} budgetMs
 * @param {GoTo} goTo
 */
function histogramView(histogram, budgetMs, goTo) {
  const bars = histogramBars(histogram, budgetMs);
  const tallest = Math.max(...bars.map(({ count }) => count));
  const elements = bars.map(({ from, to, count, longest }, index) => {
    const bar = h('i', { class: from > budgetMs * 1.1 && 'over' });
    bar.style.height = count > 0 ? `max(2px, ${100 * Math.sqrt(count / tallest)}%)` : '0';
    const title = `${from} ms ${to === Infinity ? 'or more' : `to ${to} ms`}: ${plural(count, 'frame')}`;
    const label = index % (bars.length > 30 ? 10 : 5) === 0 && h('span', {}, from);
    return h('div', { title, class: longest && 'filled', onclick: longest && (() => goTo(longest)) }, bar, label);
  });
  const caption = `Frames by their time in ms, on a square-root scale. Orange is over the budget of ${formatValue(budgetMs, 'ms')}. Click a bar for its longest frame.`;
  return [
    h('div', { class: 'histogram', role: 'img', 'aria-label': 'Histogram of frame times' }, elements),
    h('p', { class: 'notice quiet' }, caption),
  ];
}
