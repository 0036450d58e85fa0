// Series of one unit as lines, each over a band from its minimum to its maximum.
import { formatValue } from '../core/format.js';
import { button, fill, h, setText } from '../ui/dom.js';
import { color } from '../ui/theme.js';
import { lengthOf, roundStep } from './axis.js';

import { indexAt, statistics, thin, within } from './columns.js';
import { clipTo, Plot } from './plot.js';
import { seriesColor, trackElement } from './track.js';
import { valueAxis } from './value-scale.js';

/**
 * @typedef {import('./track.js').Trace} Trace
 * @typedef {Trace & { label: string, color: number }} Line
 * @typedef {import('./track.js').TrackOptions & {
 *   timeLabels?: boolean,
 *   budget?: () => { value: number, label: string } | null,
 *   restingValue?: (name: string) => number | null | undefined }} LineOptions
 *   `restingValue` is what the legend shows while there is no crosshair.
 */

const PIXELS_PER_POINT = 2;

export class LineTrack {
  #axis;
  #options;
  #legend = h('div', { class: 'legend' });
  #budgetEntry = h('span', { class: 'budget', hidden: true });
  /** @type {Map<string, HTMLElement>} Where the legend shows each line's value. */
  #values = new Map();
  /** @type {Line[]} */
  #lines = [];
  /** @type {Set<string>} Switched off in the legend. */
  #muted = new Set();

  /**
   * @param {import('./axis.js').TimeAxis} axis
   * @param {LineOptions} options
   */
  constructor(axis, options) {
    this.#axis = axis;
    this.#options = options;
    const plot = new Plot(axis, {
      label: `Chart of ${options.title}`,
      signal: options.signal,
      timeLabels: options.timeLabels,
      hasValues: true,
      ask: (width) => options.traces(axis.view, width),
      prepare: (chart, width) => this.#prepare(chart, width),
      paint: (surface) => this.#paint(surface),
      describe: (t) => this.#shown.map((line) => this.#describe(line, t)),
    });
    /** Call when the traces have changed. */
    this.redraw = plot.redraw;
    this.element = trackElement(axis, plot, options, {
      legend: this.#legend,
      caption: () => [
        ...this.#shown.map((line) => ({ text: `— ${line.label}`, color: seriesColor(line.color) })),
        { text: this.#budgetEntry.textContent ?? '', color: 'danger' },
      ],
    });
    axis.listen((change) => change === 'cursor' && this.#showValues(), options.signal);
  }

  get #shown() {
    return this.#lines.filter(({ name }) => !this.#muted.has(name));
  }

  /**
   * @param {import('./plot.js').LineChart} chart
   * @param {number} width
   */
  #prepare(chart, width) {
    const { view } = this.#axis;
    const { traces, unit, budget } = this.#options;
    const step = roundStep((lengthOf(view) / width) * PIXELS_PER_POINT);
    const padded = { from: view.from - step, to: view.to + step };
    this.#lines = traces(view, width).map((trace, index) => ({
      label: trace.name,
      color: index,
      ...trace,
      ...thin(within(trace, padded), step),
    }));

    const extremes = this.#shown.map((line) => statistics(line, view));
    const low = Math.min(...extremes.map(({ min }) => min ?? Infinity));
    const high = Math.max(...extremes.map(({ max }) => max ?? -Infinity), (budget?.()?.value ?? -Infinity) * 1.05);

    // Chart.js keeps a dataset's elements for as long as the object stays the same.
    chart.data.datasets = this.#shown.map((line, index) =>
      Object.assign(chart.data.datasets[index] ?? {}, {
        label: line.label,
        data: points(line),
        stepped: /** @type {const} */ ('after'),
        borderColor: color(seriesColor(line.color)),
        clip: { left: 0, right: 0, top: 2, bottom: 2 },
        borderDash: line.dashed ? [4, 3] : [],
      }),
    );
    // After all of this frame's charts: setting a canvas' font on a changed page costs a pass over its styles.
    queueMicrotask(() => this.#showLegend());
    return valueAxis(low, high, unit);
  }

  /** @param {import('./plot.js').Surface} surface */
  #paint(surface) {
    const { ctx, area, y } = surface;
    clipTo(ctx, area);
    for (const line of this.#shown) {
      ctx.fillStyle = color(seriesColor(line.color));
      if (this.#shown.length === 1) fillBetween(surface, line.t, line.value, null, 0.09);
      fillBetween(surface, line.t, line.max, line.min, 0.3);
    }
    const budget = this.#options.budget?.();
    if (!budget) return;
    ctx.globalAlpha = 1;
    ctx.fillStyle = color('danger');
    for (let left = area.left; left < area.right; left += 8) ctx.fillRect(left, Math.round(y(budget.value)), 4, 1);
  }

  #showLegend() {
    if (this.#lines.map(({ name }) => name).join() !== [...this.#values.keys()].join()) {
      this.#values = new Map(this.#lines.map(({ name }) => [name, h('span', { class: 'value' })]));
      fill(this.#legend, ...this.#lines.map((line) => this.#legendEntry(line)), this.#budgetEntry);
    }
    const budget = this.#options.budget?.();
    this.#budgetEntry.hidden = !budget;
    setText(this.#budgetEntry, budget?.label ?? '');
    this.#showValues();
  }

  /** @param {Line} line */
  #legendEntry(line) {
    const toggle = () => {
      if (!this.#muted.delete(line.name)) this.#muted.add(line.name);
      entry.ariaPressed = String(!this.#muted.has(line.name));
      this.redraw();
    };
    const content = [swatch(line), h('span', { class: 'name' }, line.label), this.#values.get(line.name)];
    const entry = button(content, toggle, { 'aria-pressed': String(!this.#muted.has(line.name)), title: line.name });
    return entry;
  }

  #showValues() {
    const { cursor } = this.#axis;
    const { unit, restingValue } = this.#options;
    for (const { name, t, value } of this.#lines) {
      const element = this.#values.get(name);
      const shown = cursor === null ? restingValue?.(name) : (value[indexAt(t, cursor)] ?? null);
      if (element) setText(element, shown === undefined ? '' : formatValue(shown, unit));
    }
  }

  /**
   * @param {Line} line
   * @param {number} t
   */
  #describe(line, t) {
    const index = indexAt(line.t, t);
    const [value, min, max] = [line.value, line.min, line.max].map((column) =>
      formatValue(column[index], this.#options.unit),
    );
    const spread = min !== max && h('span', { class: 'muted' }, `${min} to ${max}`);
    return h(
      'div',
      { class: 'row' },
      swatch(line),
      line.label,
      h('b', {}, line.value[index] == null ? 'not measured' : value),
      spread,
    );
  }
}

/** @param {Line} line */
function swatch(line) {
  const element = h('span', { class: line.dashed ? 'swatch dashed' : 'swatch' });
  element.style.color = `var(--${seriesColor(line.color)})`;
  return element;
}

/**
 * After a gap the line starts where the first interval does, so that a lone sample shows too.
 * @param {import('../core/types.js').Columns} columns
 */
function points({ t, value }) {
  return t
    .map((x, index) => ({ x, y: value[index] }))
    .flatMap((point, index) =>
      point.y !== null && value[index - 1] === null ? [{ x: t[index - 1], y: point.y }, point] : point,
    );
}

/**
 * Fills, for each point's interval, the space between two columns.
 * @param {import('./plot.js').Surface} surface
 * @param {number[]} t
 * @param {(number | null)[]} upper
 * @param {(number | null)[] | null} lower Null for the foot of the chart.
 * @param {number} alpha
 */
function fillBetween({ ctx, area, x, y }, t, upper, lower, alpha) {
  ctx.globalAlpha = alpha;
  for (let index = 1; index < t.length; index++) {
    const [high, low] = [upper[index], lower?.[index]];
    if (high === null || high === low) continue;
    const [left, top] = [Math.round(x(t[index - 1])), y(high)];
    ctx.fillRect(left, top, Math.round(x(t[index])) - left, (low == null ? area.bottom : y(low)) - top);
  }
}
