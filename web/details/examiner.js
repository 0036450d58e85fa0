// Keeps the details panel and the ruler's band in step with the time axis, by asking about a stored session.
import { onReconnection } from '../core/connection.js';
import { onceSettled, oneAtATime } from '../core/latest.js';
import { fetchDiagnosis, fetchSummary } from '../core/stored.js';
import { h } from '../ui/dom.js';
import { DetailsPanel } from './panel.js';

/** @typedef {import('./panel.js').Details} Details */

const SELECTION_SETTLE_MS = 40;
/** What comes with opening or zooming waits longer, so that the device serves the charts first. */
const VIEW_SETTLE_MS = 200;

export class Examiner {
  #timeline;
  #options;
  #hasFailed = false;

  /**
   * @param {import('../timeline/timeline.js').Timeline} timeline
   * @param {object} options
   * @param {() => number | null} options.session
   * @param {boolean} options.simulated
   * @param {AbortSignal} options.signal
   * @param {() => string[]} [options.formulas] To sum up beside the session's own series.
   * @param {(details: Details | null) => void} [options.onDetails] Null while those of the range are not known.
   * @param {(range: import('../core/types.js').Range) => Details} [options.unrecorded] For when there is no session.
   *   With this, there are details only for a selection.
   */
  constructor(timeline, options) {
    this.#timeline = timeline;
    this.#options = options;
    this.panel = new DetailsPanel(timeline.axis, options.simulated, timeline.goTo);
    this.element = h('div', { class: 'examined' }, timeline.element, this.panel.element);
    const showSelection = onceSettled(this.showDetails, SELECTION_SETTLE_MS, options.signal);
    const showFirst = onceSettled(this.showDetails, VIEW_SETTLE_MS, options.signal);
    const showBand = onceSettled(this.showBand, VIEW_SETTLE_MS, options.signal);
    onReconnection(() => this.#hasFailed && this.showDetails(), options.signal);
    let last = '';
    /** @type {string | undefined} */
    let lastSelection;
    timeline.axis.listen((change) => {
      const selection = change === 'selection' ? JSON.stringify(timeline.axis.selection) : lastSelection;
      if (selection !== lastSelection) options.onDetails?.(null);
      if (selection !== lastSelection) (lastSelection === undefined ? showFirst : showSelection)();
      lastSelection = selection;
      // A view that follows live data changes all the time, so its page says when.
      const isMoving = options.unrecorded && timeline.axis.followMs !== null;
      const view = change === 'view' && !isMoving ? JSON.stringify(timeline.axis.view) : last;
      if (view !== last) showBand();
      last = view;
    }, options.signal);
  }

  showDetails = oneAtATime(async () => {
    const { unrecorded, onDetails } = this.#options;
    const { selection } = this.#timeline.axis;
    const id = this.#options.session();
    const isOutdated = () => JSON.stringify(selection) !== JSON.stringify(this.#timeline.axis.selection);
    this.panel.expect();
    this.#hasFailed = false;
    if (unrecorded && !selection) return (this.panel.element.hidden = true);
    try {
      const details = id ? await this.#fetchDetails(id, selection) : selection && unrecorded?.(selection);
      if (isOutdated()) return void this.showDetails();
      if (!details) return;
      this.panel.show({ ...details, targetFps: this.#timeline.fps });
      onDetails?.(details);
    } catch (error) {
      this.#hasFailed = true;
      this.panel.fail(error);
      onDetails?.(null);
    }
  });

  /**
   * @param {number} id
   * @param {import('../core/types.js').Range | null} range
   */
  async #fetchDetails(id, range) {
    const { signal } = this.#options;
    const formulas = this.#options.formulas?.() ?? [];
    const [summary, diagnosis] = await Promise.all([
      fetchSummary(id, range, signal, formulas.length > 0 ? ['*', ...formulas] : undefined),
      fetchDiagnosis(id, range, this.#timeline.targetFps, signal).catch((/** @type {Error} */ error) => error),
    ]);
    return { summary, diagnosis };
  }

  /** A failure leaves the band as it was; the charts' own requests report it. */
  showBand = oneAtATime(async () => {
    const { axis, ruler, targetFps } = this.#timeline;
    const id = this.#options.session();
    const diagnosis = id && (await fetchDiagnosis(id, axis.view, targetFps, this.#options.signal).catch(() => null));
    if (!diagnosis || id !== this.#options.session()) return;
    ruler.showDiagnosis(diagnosis.timeline);
    const assumedFps = diagnosis.thresholds.find(({ name }) => name === 'target_fps')?.value;
    if (assumedFps && !targetFps) this.#timeline.assumeFps(assumedFps);
  });
}
