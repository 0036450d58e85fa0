// What the Live page and a session's page share: a ruler and charts on one time axis, kept in step with the URL.
import { TimeAxis } from '../charts/axis.js';
import { noColumns } from '../charts/columns.js';
import { HeatTrack } from '../charts/heat-track.js';
import { LaneTrack } from '../charts/lane-track.js';
import { LineTrack } from '../charts/line-track.js';
import { navigateByKeys } from '../charts/navigation.js';
import { formatValue } from '../core/format.js';
import { onceSettled } from '../core/latest.js';
import { setParams } from '../core/router.js';
import { field, h } from '../ui/dom.js';
import { ChartList } from './chart-list.js';
import { budgetOf, defaultCharts, headlines, perFrameFormula } from './layout.js';
import { Ruler } from './ruler.js';
import { applyViewParams, viewParams } from './view-state.js';

/**
 * @typedef {import('./layout.js').ChartPlan} ChartPlan
 *
 * @typedef {object} TimelineOptions
 * @property {import('./samples.js').Samples} samples
 * @property {import('../core/types.js').Device} device
 * @property {boolean} simulated
 * @property {number} followMs How much is in view at first.
 * @property {HTMLElement} status Stays in view.
 * @property {(name: string) => number | null | undefined} restingValue
 * @property {(names: string[]) => string} [curl]
 * @property {(formula: string) => unknown} [addFormula]
 * @property {() => unknown} [onTargetFps]
 * @property {AbortSignal} signal
 */

const URL_SETTLE_MS = 250;

export class Timeline {
  axis = new TimeAxis();
  /** @type {number | null} The user's own. */
  targetFps = null;
  #assumedFps = 60;
  #fpsInput = h('input', { type: 'number', min: 1, max: 1000, step: 'any', placeholder: this.#assumedFps });
  /** @type {import('../core/types.js').Series[]} */
  #series = [];
  #overviewName = '';
  #writtenState = '';
  #options;
  #list;

  /** @param {TimelineOptions} options */
  constructor(options) {
    const { samples, status, signal } = (this.#options = options);
    this.ruler = new Ruler(this.axis, {
      overview: (range, points) =>
        this.#overviewName ? samples.columns(this.#overviewName, range, points) : noColumns(),
      status,
      signal,
    });
    this.lanes = new LaneTrack(this.axis, signal);
    const fpsField = field('Target FPS', this.#fpsInput);
    this.#list = new ChartList({
      makeTrack: (chart, removal) => this.#makeTrack(chart, removal),
      subjectControls: (subject) => subject === 'Frames' && fpsField,
      signal,
    });
    this.inset = this.#list.inset;
    this.element = h(
      'section',
      { class: 'tracks', 'aria-label': 'Charts' },
      this.ruler.element,
      this.#list.element,
      this.lanes.element,
      this.#list.footer,
    );
    this.#fpsInput.onchange = () => {
      this.#setTargetFps(this.#fpsInput.value);
      setParams({ fps: this.targetFps }, { push: true });
    };
    navigateByKeys(this.axis, signal);
    this.#keepUrlInStep();
  }

  /** A gesture makes one step for the back button, once it has ended. */
  #keepUrlInStep() {
    const { followMs, signal } = this.#options;
    const write = onceSettled(
      () => {
        if (this.#viewState !== this.#writtenState) setParams(viewParams(this.axis, followMs), { push: true });
        this.#writtenState = this.#viewState;
      },
      URL_SETTLE_MS,
      signal,
    );
    let last = '';
    this.axis.listen((change) => {
      if (change === 'cursor' || change === 'dragging' || this.#viewState === last) return;
      last = this.#viewState;
      write();
    }, signal);
  }

  get #viewState() {
    return JSON.stringify(viewParams(this.axis, this.#options.followMs));
  }

  /**
   * @param {URLSearchParams} params
   * @param {boolean} recalls Whether a URL with no arrangement of charts gets the remembered one.
   */
  applyParams(params, recalls) {
    this.#list.applyParams(params, recalls);
    this.#setTargetFps(params.get('fps'));
    applyViewParams(this.axis, params, this.#options.followMs);
    setParams(viewParams(this.axis, this.#options.followMs));
    this.#writtenState = this.#viewState;
  }

  /** @param {string | null} text */
  #setTargetFps(text) {
    const fps = Number(text) >= 1 && Number(text) <= 1000 ? Number(text) : null;
    this.#fpsInput.value = String(fps ?? '');
    if (fps === this.targetFps) return;
    this.targetFps = fps;
    this.redraw();
    this.#options.onTargetFps?.();
  }

  get fps() {
    return this.targetFps ?? this.#assumedFps;
  }

  /** @param {number} fps The target while the user names none. */
  assumeFps(fps) {
    if (fps === this.#assumedFps) return;
    this.#assumedFps = fps;
    this.#fpsInput.placeholder = String(Math.round(fps));
    this.redraw();
  }

  /** @param {import('../core/types.js').Series[]} series */
  setSeries(series) {
    const charts = defaultCharts(series);
    this.#series = series;
    this.#overviewName = headlines(series)[0]?.name ?? charts[0]?.series[0].name ?? '';
    this.#list.setCharts(charts);
  }

  /** @param {() => Promise<unknown>} change Of the series. A chart that it adds scrolls into view. */
  revealing(change) {
    return this.#list.revealing(change);
  }

  /** @param {import('../core/types.js').Frame} frame */
  goTo = ({ start, end }) => {
    this.axis.goTo({ from: start, to: end });
    this.element.scrollIntoView();
  };

  redraw() {
    this.ruler.redraw();
    this.#list.redraw();
  }

  /**
   * @param {ChartPlan} chart
   * @param {AbortSignal} signal
   */
  #makeTrack(chart, signal) {
    const { samples, simulated, restingValue, curl } = this.#options;
    const { title, unit, lines, series } = chart;
    const meanings = series.map(({ name, description, formula }) =>
      [name, formula && `= ${formula}`, description && `\n${description}`].filter(Boolean).join(' '),
    );
    /** @type {import('../charts/track.js').TrackOptions} */
    const options = {
      title,
      unit,
      signal,
      simulated,
      estimated: series.some(({ estimated }) => estimated),
      description: meanings.slice(0, chart.isHeatMap ? 1 : undefined).join('\n\n'),
      traces: (view, width) => lines.map((line) => ({ ...line, ...samples.columns(line.name, view, width / 2) })),
      curl: curl && (() => curl(lines.map(({ name }) => name))),
      actions: () => [...this.#perFrameActions(chart), ...this.#list.actionsFor(chart.id)],
    };
    if (chart.isHeatMap)
      return new HeatTrack(this.axis, {
        ...options,
        rows: lines.length,
        busiestFirst: series[0].part_family !== 'cpu',
      });
    return new LineTrack(this.axis, { ...options, restingValue, budget: () => this.#budget(chart) });
  }

  /** @param {ChartPlan} chart */
  #budget(chart) {
    const value = budgetOf(chart, this.fps, this.#options.device.gpus?.[0]?.max_hz, this.#series);
    return value === null
      ? null
      : { value, label: `${chart.unit === 'fps' ? 'Target' : 'Budget'} ${formatValue(value, chart.unit)}` };
  }

  /** @param {ChartPlan} chart */
  #perFrameActions({ series: [{ name, per_second: isRate }], isHeatMap }) {
    const { addFormula } = this.#options;
    const hasFrames = this.#series.some((one) => one.name === 'frame.count');
    if (!addFormula || !hasFrames || !isRate || isHeatMap) return [];
    return [{ label: 'Show per frame', run: () => addFormula(perFrameFormula(name)) }];
  }
}
