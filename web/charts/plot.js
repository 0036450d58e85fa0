// A Chart.js canvas on the shared time axis, with the crosshair, the selection and the markers over it.
// Line charts, heat maps, lanes and the ruler are all plots.
import { formatTime } from '../core/format.js';
import { h } from '../ui/dom.js';
import { color } from '../ui/theme.js';
import { clamp, lengthOf, timeTicks, toMicrosecond } from './axis.js';
import { Chart, FONT } from './chartjs.js';
import { schedule } from './scheduler.js';
import { hideTooltip, showTooltip } from './tooltip.js';

/** The same in every plot, so that a time lies at the same place in all. */
export const AXIS_WIDTH = 64;
const RIGHT_MARGIN = 8;
export const TICK_SPACING = 110;
const DRAG_THRESHOLD = 4;

/**
 * @typedef {import('chart.js').Chart<'line', { x: number, y: number | null }[]>} LineChart
 * @typedef {{ ctx: CanvasRenderingContext2D, area: import('chart.js').ChartArea, x: (t: number) => number,
 *   y: (value: number) => number }} Surface
 *
 * @typedef {{ min: number, max: number, ticks: { value: number, label: string }[] }} ValueAxis
 *
 * @typedef {object} PlotOptions
 * @property {string} label What a screen reader says.
 * @property {AbortSignal} signal Destroys the plot.
 * @property {(chart: LineChart, width: number) => ValueAxis | void} [prepare] Sets the datasets before each redraw.
 * @property {(width: number) => unknown} [ask] Called on coming into view, ahead of the redraw.
 * @property {(surface: Surface) => void} [paint] Draws beneath the datasets.
 * @property {(t: number, y: number) => import('../ui/dom.js').Child} [describe] The tooltip for a place.
 * @property {(t: number, y: number) => import('../core/types.js').Range | null | undefined} [rangeAt] What a click selects.
 * @property {boolean} [hasValues] Leaves room for the labels of a value axis.
 * @property {boolean} [timeLabels] For a plot with no ruler above it: it names the times and the markers itself.
 * @property {boolean} [isRuler] Zooms by the wheel alone, and has no grid.
 */

export class Plot {
  #canvas = h('canvas', { role: 'img' });
  #crosshair = h('div', { class: 'crosshair', hidden: true });
  #selection = h('div', { class: 'selection', hidden: true });
  #overlay = h('div', { class: 'overlay' }, this.#selection, this.#crosshair);
  element = h('div', { class: 'plot' }, this.#canvas, this.#overlay);
  /** @type {LineChart | undefined} Made when first in view. */
  chart;
  #axis;
  #options;
  #size = { width: 0, height: 0 };
  /** @type {ValueAxis} */
  #values = { min: 0, max: 1, ticks: [] };
  /** @type {{ clientX: number, clientY: number } | null} */
  #pointer = null;

  /**
   * @param {import('./axis.js').TimeAxis} axis
   * @param {PlotOptions} options
   */
  constructor(axis, options) {
    const { signal } = options;
    this.#axis = axis;
    this.#options = options;
    this.#canvas.ariaLabel = options.label;
    this.#overlay.style.inset = `0 ${RIGHT_MARGIN}px 0 ${AXIS_WIDTH}px`;
    this.redraw = schedule(
      {
        element: this.element,
        draw: () => this.#draw(),
        ask: () => options.ask?.(this.width),
        measure: () => (this.#size = { width: this.element.clientWidth, height: this.element.clientHeight }),
      },
      signal,
    );
    axis.listen((change) => (change === 'view' || change === 'marks' ? this.redraw() : this.#placeOverlay()), signal);
    addEventListener('themechange', this.redraw, { signal });
    // Chart.js's own watch on the size would lay out and draw each new chart twice more.
    const resizes = new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      this.redraw();
    });
    resizes.observe(this.element);
    signal.addEventListener('abort', () => {
      resizes.disconnect();
      this.chart?.destroy();
      if (this.#pointer) hideTooltip();
    });
    this.#listenToPointer();
  }

  /** The width of the part that shows data, in CSS pixels. */
  get width() {
    return Math.max(50, (this.#size.width || this.element.clientWidth) - AXIS_WIDTH - RIGHT_MARGIN);
  }

  #draw() {
    const { width, height } = this.#size;
    if (width === 0) return;
    if (!this.chart) Object.assign(this.#canvas, this.#size);
    const chart = (this.chart ??= this.#createChart());
    if (chart.width !== width || chart.height !== height || chart.currentDevicePixelRatio !== devicePixelRatio)
      chart.resize(width, height);
    this.#values = this.#options.prepare?.(chart, this.width) ?? this.#values;
    const { x, y } = /** @type {any} */ (chart.config.options).scales;
    Object.assign(x, { min: this.#axis.view.from, max: this.#axis.view.to });
    Object.assign(y, { min: this.#values.min, max: this.#values.max });
    chart.update('none');
    this.#placeOverlay();
    if (this.#pointer) this.#hover(this.#pointer);
  }

  /** @returns {LineChart} */
  #createChart() {
    const { hasValues = false, timeLabels = false, isRuler = false } = this.#options;
    const adopt = (/** @type {{ chart: import('chart.js').Chart }} */ { chart }) =>
      this.#axis.setView({ from: chart.scales.x.min, to: chart.scales.x.max });
    const padding = {
      left: AXIS_WIDTH,
      right: RIGHT_MARGIN,
      top: timeLabels && this.#axis.marks.markers.length > 0 ? 32 : hasValues ? 9 : 0,
      bottom: timeLabels ? 20 : hasValues ? 8 : 0,
    };
    // Laying out Chart.js's own axes took a third of each redraw, so #paintAxes() draws them.
    const scale = () => ({
      type: /** @type {const} */ ('linear'),
      display: false,
      ticks: { display: false, autoSkip: false, count: 2, callback: () => '' },
    });
    const chart = new Chart(this.#canvas, {
      type: 'line',
      data: { datasets: [] },
      plugins: [{ id: 'paint', beforeDatasetsDraw: (drawn) => this.#paint(drawn) }],
      options: {
        events: [],
        parsing: false,
        normalized: true,
        responsive: false,
        layout: { autoPadding: false, padding },
        elements: { point: { radius: 0 }, line: { borderWidth: 1.5, borderJoinStyle: 'bevel' } },
        scales: { x: scale(), y: scale() },
        plugins: {
          zoom: {
            pan: { enabled: true, mode: 'x', modifierKey: 'shift', onPan: adopt },
            zoom: {
              mode: 'x',
              wheel: { enabled: true, speed: 0.2, modifierKey: isRuler ? null : 'ctrl' },
              pinch: { enabled: true },
              onZoom: adopt,
            },
          },
        },
      },
    });
    return /** @type {LineChart} */ (chart);
  }

  /** @param {import('chart.js').Chart} chart */
  #paint({ ctx, chartArea: area, scales, height }) {
    const x = (/** @type {number} */ t) => area.left + this.#axis.shareOf(t) * area.width;
    const { markers, throttled } = this.#axis.marks;
    const surface = { ctx, area, x, y: (/** @type {number} */ value) => scales.y.getPixelForValue(value) };
    if (!this.#options.isRuler) this.#paintAxes(surface);
    ctx.save();
    this.#options.paint?.(surface);
    ctx.restore();
    ctx.save();
    clipTo(ctx, area);
    ctx.fillStyle = color('span');
    for (const { from, to } of this.#options.isRuler ? [] : this.#axis.spans)
      ctx.fillRect(x(from), 0, Math.max(1, x(to) - x(from) - 1), height);
    ctx.fillStyle = color('throttled');
    for (const { from, to } of throttled) ctx.fillRect(x(from), 0, Math.min(x(to), area.right) - x(from), height);
    ctx.globalAlpha = 0.6;
    for (const { t, color: own = 'marker' } of this.#options.isRuler ? [] : markers) {
      ctx.fillStyle = color(own);
      ctx.fillRect(Math.round(x(t)), 0, 1, height);
    }
    if (this.#options.timeLabels) this.#nameMarkers(surface);
    ctx.restore();
  }

  /** @param {Surface} surface Each colour has a row of its own. */
  #nameMarkers({ ctx, area, x }) {
    const { markers } = this.#axis.marks;
    [...new Set(markers.map((marker) => marker.color))].sort().forEach((own, row) => {
      Object.assign(ctx, { font: FONT, globalAlpha: 1, fillStyle: color(own ?? 'marker') });
      markers
        .filter((marker) => marker.color === own)
        .forEach(({ t, text }, index, all) => {
          const room = Math.min(x(all[index + 1]?.t ?? Infinity), area.right) - x(t) - 8;
          if (room > 12) ctx.fillText(fitText(ctx, text, room), x(t) + 4, 12 + 13 * row);
        });
    });
  }

  /** @param {Surface} surface */
  #paintAxes({ ctx, area, x, y }) {
    const { step, times } = timeTicks(this.#axis.view, Math.max(3, area.width / TICK_SPACING));
    ctx.fillStyle = color('grid');
    for (const t of times) ctx.fillRect(Math.round(x(t)), area.top, 1, area.height);
    for (const { value } of this.#values.ticks) ctx.fillRect(area.left, Math.round(y(value)), area.width, 1);
    ctx.save();
    Object.assign(ctx, { font: FONT, fillStyle: color('muted'), textAlign: 'right' });
    for (const { value, label } of this.#values.ticks) ctx.fillText(label, area.left - 6, y(value) + 4, area.left - 8);
    ctx.textAlign = 'left';
    for (const t of this.#options.timeLabels ? times : [])
      if (x(t) < area.right - 40) ctx.fillText(formatTime(t, step), x(t), area.bottom + 15);
    ctx.restore();
  }

  #placeOverlay() {
    const { cursor, selection } = this.#axis;
    const percent = (/** @type {number} */ t) => clamp(this.#axis.shareOf(t), -0.01, 1.01) * 100;
    this.#crosshair.hidden = cursor === null;
    this.#selection.hidden = selection === null;
    if (cursor !== null) this.#crosshair.style.transform = `translateX(${percent(cursor)}%)`;
    if (selection) this.#selection.style.inset = `0 ${100 - percent(selection.to)}% 0 ${percent(selection.from)}%`;
  }

  /** @param {{ clientX: number, clientY: number }} pointer */
  #placeOf({ clientX, clientY }) {
    const { left, top, width } = this.#overlay.getBoundingClientRect();
    return { t: toMicrosecond(this.#axis.timeAt(clamp((clientX - left) / width, 0, 1))), y: clientY - top };
  }

  /** @param {{ clientX: number, clientY: number }} pointer */
  #hover(pointer) {
    const { t, y } = this.#placeOf(pointer);
    this.#pointer = pointer;
    this.#axis.setCursor(t);
    showTooltip(pointer, formatTime(t, lengthOf(this.#axis.view) / this.width), this.#options.describe?.(t, y));
  }

  #listenToPointer() {
    const { element } = this;
    /** @type {{ t: number, y: number, clientX: number, moved: boolean } | null} */
    let drag = null;
    element.addEventListener('pointerdown', (event) => {
      const selects = event.isPrimary && event.button === 0 && !event.shiftKey;
      drag = selects ? { ...this.#placeOf(event), clientX: event.clientX, moved: false } : null;
      if (drag) this.#canvas.setPointerCapture(event.pointerId);
    });
    element.addEventListener('pointermove', (event) => {
      this.#hover(event);
      if (!drag || !(drag.moved ||= Math.abs(event.clientX - drag.clientX) > DRAG_THRESHOLD)) return;
      if (Number.isFinite(this.#axis.followMs)) this.#axis.setView(this.#axis.view);
      this.#axis.select({ from: drag.t, to: this.#placeOf(event).t }, true);
    });
    element.addEventListener('pointerup', () => {
      if (drag)
        this.#axis.select(drag.moved ? this.#axis.selection : (this.#options.rangeAt?.(drag.t, drag.y) ?? null));
      drag = null;
    });
    element.addEventListener('pointerleave', () => {
      if (drag?.moved) this.#axis.select(this.#axis.selection);
      drag = this.#pointer = null;
      this.#axis.setCursor(null);
      hideTooltip();
    });
    const onwheel = (/** @type {WheelEvent} */ event) => {
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (!sideways) return;
      event.preventDefault();
      event.stopPropagation();
      this.#axis.pan((event.deltaX || event.deltaY) / this.width);
    };
    element.addEventListener('wheel', onwheel, { capture: true, passive: false });
  }
}

/**
 * Keeps drawing between a plot's left and right edges.
 * @param {CanvasRenderingContext2D} ctx
 * @param {import('chart.js').ChartArea} area
 */
export function clipTo(ctx, area) {
  ctx.beginPath();
  ctx.rect(area.left, 0, area.width, ctx.canvas.height);
  ctx.clip();
}

/**
 * Shortens text to a width.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} text
 * @param {number} width
 */
export function fitText(ctx, text, width) {
  const share = width / ctx.measureText(text).width;
  if (share >= 1) return text;
  let kept = Math.floor(text.length * share);
  while (kept > 0 && ctx.measureText(`${text.slice(0, kept)}…`).width > width) kept--;
  return kept > 0 ? `${text.slice(0, kept)}…` : '';
}
