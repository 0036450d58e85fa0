// A row of the timeline: a heading with a menu on the left, and a plot on the right.
import { copy, estimateBadge } from '../ui/notices.js';
import { openDialog } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { save } from '../ui/download.js';
import { iconButton } from '../ui/icons.js';
import { withMenu } from '../ui/menu.js';
import { color } from '../ui/theme.js';
import { formatTime } from '../core/format.js';
import { lengthOf } from './axis.js';
import { FONT } from './chartjs.js';
import { toCsv, within } from './columns.js';
import { AXIS_WIDTH } from './plot.js';

/**
 * @typedef {import('../core/types.js').Columns & { name: string, label?: string, color?: number, dashed?: boolean }} Trace
 *   `color` picks one of the theme's series colours; the default is the trace's place in its chart.
 *
 * @typedef {object} TrackOptions
 * @property {string} title
 * @property {string} unit Of the values: see valueUnit().
 * @property {AbortSignal} signal Destroys the track.
 * @property {(view: import('../core/types.js').Range, width: number) => Trace[]} traces Called at each redraw.
 * @property {string} [description]
 * @property {boolean} [estimated]
 * @property {boolean} [simulated] Labels the PNG and the CSV.
 * @property {() => string} [curl]
 * @property {() => import('../ui/menu.js').Action[]} [actions] More for the menu.
 */

/** @param {number} index */
export const seriesColor = (index) => `series-${(index % 8) + 1}`;

/**
 * @param {import('./axis.js').TimeAxis} axis
 * @param {import('./plot.js').Plot} plot
 * @param {TrackOptions} options
 * @param {object} parts
 * @param {HTMLElement} parts.legend
 * @param {() => { text: string, color: string }[]} parts.caption The legend of the PNG.
 */
export function trackElement(axis, plot, options, { legend, caption }) {
  const { title, unit, description, simulated = false, curl, actions } = options;
  const fileName = `${title.replace(/[^\w.@-]+/g, '-')}${simulated ? '-simulated' : ''}`;
  const shown = () => options.traces(axis.view, plot.width).map((trace) => ({ ...trace, ...within(trace, axis.view) }));
  const heading = { text: simulated ? `${title} (simulated)` : title, color: 'text' };
  const menu = withMenu(iconButton('dots', `Menu of ${title}`), () => [
    {
      label: 'Save as PNG',
      run: async () => save(await picture(axis, plot, [heading, ...caption()]), `${fileName}.png`),
    },
    { label: 'Save as CSV', run: () => save(new Blob([toCsv(shown(), unit, simulated)]), `${fileName}.csv`) },
    ...(description
      ? [{ label: 'What is this?', run: () => openDialog(title, h('p', { class: 'meaning' }, description)) }]
      : []),
    ...(curl ? [{ label: 'Copy as curl', run: () => copy(curl()) }] : []),
    ...(actions?.() ?? []),
  ]);
  const head = h(
    'div',
    { class: 'track-title' },
    h('h3', { title: description }, title),
    options.estimated && estimateBadge(),
    menu,
  );
  return h('div', { class: 'track' }, h('div', { class: 'track-head' }, head, legend), plot.element);
}

/**
 * The plot with a caption above it and its times below, so that it makes sense away from the page.
 * @param {import('./axis.js').TimeAxis} axis
 * @param {import('./plot.js').Plot} plot
 * @param {{ text: string, color: string }[]} caption
 * @returns {Promise<Blob>}
 */
function picture({ view }, { chart }, caption) {
  if (!chart) throw new Error('this chart has not been drawn yet');
  const [margin, ratio] = [26, chart.currentDevicePixelRatio];
  const canvas = h('canvas', { width: chart.width * ratio, height: (chart.height + 2 * margin) * ratio });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  ctx.scale(ratio, ratio);
  ctx.fillStyle = color('surface');
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.drawImage(chart.canvas, 0, margin, chart.width, chart.height);
  ctx.font = FONT;
  let left = AXIS_WIDTH;
  for (const entry of caption) {
    ctx.fillStyle = color(entry.color);
    ctx.fillText(entry.text, left, 17);
    left += ctx.measureText(entry.text).width + 16;
  }
  ctx.fillStyle = color('muted');
  ctx.fillText(formatTime(view.from, lengthOf(view) / 100), AXIS_WIDTH, chart.height + margin + 14);
  ctx.textAlign = 'right';
  ctx.fillText(formatTime(view.to, lengthOf(view) / 100), chart.chartArea.right, chart.height + margin + 14);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob())));
}
