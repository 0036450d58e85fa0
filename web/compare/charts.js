// A comparison's charts: each side's runs as one line, aligned where the compared range starts.
import { lengthOf, TimeAxis } from '../charts/axis.js';
import { LineTrack } from '../charts/line-track.js';
import { navigateByKeys } from '../charts/navigation.js';
import { seriesColor } from '../charts/track.js';
import { valueUnit } from '../core/format.js';
import { h, keep } from '../ui/dom.js';
import { aligned, alignedMarkers, endToEnd, meanOfRuns, ownRange, SIDES } from './overlay.js';

/**
 * @typedef {import('./overlay.js').Change} Change
 * @typedef {import('./overlay.js').SideName} SideName
 * @typedef {(side: SideName, place: number, redraw: () => void) => import('../timeline/samples.js').Samples} SamplesOf
 */

export const MOST_RUNS = 10;
const PIXELS_PER_STEP = 3;

/** @param {Change} change A tail is no series. Wall time is one second a second, and a comparison may have added it. */
export const hasChart = ({ name, statistic }) => !statistic && name !== 'wall.time';

export class OverlaidCharts {
  element = h('section', { class: 'tracks overlaid', 'aria-label': 'Charts' });
  #axis = new TimeAxis();
  /** @type {Map<string, { track: LineTrack, removal: AbortController }>} */
  #shown = new Map();
  #comparison;
  #runs;

  /**
   * @param {import('./overlay.js').Comparison} comparison
   * @param {SamplesOf} samplesOf
   * @param {AbortSignal} signal
   */
  constructor(comparison, samplesOf, signal) {
    this.#comparison = comparison;
    const redraw = () => this.#shown.forEach(({ track }) => track.redraw());
    this.#runs = SIDES.map((side) =>
      comparison[side].sessions
        .slice(0, MOST_RUNS)
        .map(({ stretches }, place) => ({ stretches, samples: samplesOf(side, place, redraw) })),
    );
    const lengths = this.#runs.flat().map(({ stretches }) => endToEnd(stretches).at(-1)?.to ?? 0);
    this.#axis.setExtent({ from: 0, to: Math.max(...lengths) });
    const markers = SIDES.flatMap((side, index) =>
      alignedMarkers(comparison[side].sessions[0]).map((marker) => ({ ...marker, color: seriesColor(index) })),
    );
    this.#axis.setMarks({ markers, throttled: [] });
    navigateByKeys(this.#axis, signal);
    signal.addEventListener('abort', () => this.show([]));
  }

  /** @param {string[]} names */
  show(names) {
    const before = this.#shown;
    const wanted = this.#comparison.series.filter((change) => names.includes(change.name) && hasChart(change));
    this.#shown = new Map(wanted.map((change) => [change.name, before.get(change.name) ?? this.#newTrack(change)]));
    before.forEach(({ removal }, name) => this.#shown.has(name) || removal.abort());
    this.element.hidden = wanted.length === 0;
    keep(
      this.element,
      [...this.#shown.values()].map(({ track }) => track.element),
    );
  }

  /** @param {Change} change */
  #newTrack(change) {
    const removal = new AbortController();
    const { name, kind, unit } = change;
    const track = new LineTrack(this.#axis, {
      title: name,
      unit: valueUnit({ ...change, unit: kind === 'count' ? unit.split('/')[0] : unit }),
      signal: removal.signal,
      simulated: this.#comparison.simulated,
      estimated: change.estimated,
      timeLabels: true,
      restingValue: (side) =>
        kind !== 'count' || this.#comparison.per === 'second' ? change[/** @type {SideName} */ (side)] : undefined,
      traces: (view, width) =>
        SIDES.map((side, color) => {
          const steps = Math.ceil(width / PIXELS_PER_STEP);
          const runs = this.#runs[color]
            .filter((_, place) => change[`${side}_runs`][place] !== null)
            .map(({ stretches, samples }) => {
              // The time between the stretches takes its share of the points.
              const own = ownRange(stretches, view);
              return aligned(samples.columns(name, own, (steps * lengthOf(own)) / lengthOf(view)), stretches);
            });
          return { name: side, label: side === 'base' ? 'Base' : 'New', color, ...meanOfRuns(runs, view, steps) };
        }),
    });
    return { track, removal };
  }
}
