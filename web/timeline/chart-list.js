// The charts under their subjects, in the user's arrangement, which is remembered and stands in the URL.
import { listParam } from '../core/address.js';
import { recall, remember } from '../core/remembered.js';
import { setParams } from '../core/router.js';
import { button, fill, h, keep } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { arrange, moved } from './layout.js';

/**
 * @typedef {import('./layout.js').ChartPlan} ChartPlan
 * @typedef {import('./layout.js').Arrangement} Arrangement
 * @typedef {{ element: HTMLElement, redraw: () => void }} Track
 */

/** @param {ChartPlan} chart All that decides how it looks. */
const keyOf = ({ id, unit, lines, series }) => JSON.stringify([id, unit, lines, series[0].formula]);

/** @type {(subject: string, controls: import('../ui/dom.js').Child) => HTMLElement} */
const headingOf = (subject, controls) => h('div', { class: 'subject' }, h('h2', {}, subject), controls);

export class ChartList {
  element = h('div');
  /** For what belongs close to the first charts. It stands after the first subject's. */
  inset = h('div', { class: 'inset' });
  footer = h('div', { class: 'row removed' });
  /** @type {ChartPlan[]} */
  #charts = [];
  /** @type {Arrangement} */
  #arrangement = { order: [], hidden: [] };
  /** @type {string[]} */
  #shownIds = [];
  /** @type {Map<string, Track & { removal: AbortController }>} By keyOf(). */
  #tracks = new Map();
  /** @type {Map<string, HTMLElement>} The first of each subject, which holds its controls. */
  #headings = new Map();
  #dragged = '';
  #options;

  /**
   * @param {object} options
   * @param {(chart: ChartPlan, signal: AbortSignal) => Track} options.makeTrack
   * @param {(subject: string) => import('../ui/dom.js').Child} options.subjectControls
   * @param {AbortSignal} options.signal
   */
  constructor(options) {
    this.#options = options;
    options.signal.addEventListener('abort', () => this.#tracks.forEach(({ removal }) => removal.abort()));
  }

  /**
   * @param {URLSearchParams} params
   * @param {boolean} recalls Whether a URL with no arrangement gets the remembered one.
   */
  applyParams(params, recalls) {
    const given = { order: listParam(params, 'order'), hidden: listParam(params, 'hidden') };
    const isRecalled = recalls && !params.has('order') && !params.has('hidden');
    this.#arrangement = isRecalled ? recall('arrangement', given) : given;
    setParams(this.#arrangement);
    this.#show();
  }

  /** @param {ChartPlan[]} charts */
  setCharts(charts) {
    this.#charts = charts;
    this.#show();
  }

  /**
   * Brings into view the first chart that `change` adds or alters, even one that had been removed.
   * @param {() => Promise<unknown>} change
   */
  async revealing(change) {
    const before = new Set(this.#charts.map(keyOf));
    await change();
    const added = this.#charts.filter((chart) => !before.has(keyOf(chart)));
    const hidden = this.#arrangement.hidden.filter((id) => !added.some((chart) => chart.id === id));
    if (hidden.length < this.#arrangement.hidden.length) this.#rearrange({ hidden });
    if (added.length > 0) this.#tracks.get(keyOf(added[0]))?.element.scrollIntoView({ block: 'nearest' });
  }

  redraw() {
    for (const track of this.#tracks.values()) track.redraw();
  }

  /**
   * @param {string} id
   * @returns {import('../ui/menu.js').Action[]}
   */
  actionsFor(id) {
    const place = this.#shownIds.indexOf(id);
    const moves = [
      { label: 'Move to the top', to: 0 },
      { label: 'Move up', to: place - 1 },
      { label: 'Move down', to: place + 1 },
    ];
    return [
      ...moves
        .filter(({ to }) => to !== place && to in this.#shownIds)
        .map(({ label, to }) => ({ label, run: () => this.#move(id, to) })),
      { label: 'Remove', run: () => this.#rearrange({ hidden: [...this.#arrangement.hidden, id] }) },
    ];
  }

  /** @type {(id: string, place: number) => void} */
  #move = (id, place) => this.#rearrange({ order: moved(this.#shownIds, id, place) });

  /** @param {Partial<Arrangement>} changes */
  #rearrange(changes) {
    this.#arrangement = { ...this.#arrangement, ...changes };
    remember('arrangement', this.#arrangement);
    setParams(this.#arrangement, { push: true });
    this.#show();
  }

  /** @param {ChartPlan} chart */
  #newTrack(chart) {
    const removal = new AbortController();
    const { element, redraw } = this.#options.makeTrack(chart, removal.signal);
    const handle = /** @type {HTMLElement} */ (element.querySelector('h3'));
    handle.draggable = true;
    handle.ondragstart = ({ dataTransfer }) => {
      this.#dragged = chart.id;
      // Firefox drags nothing that carries no data.
      dataTransfer?.setData('application/x-hwscope-chart', chart.id);
    };
    handle.ondragend = () => (this.#dragged = '');
    element.ondragover = (event) => this.#dragged && event.preventDefault();
    element.ondrop = () => this.#move(this.#dragged, this.#shownIds.indexOf(chart.id));
    return { element, redraw, removal };
  }

  #show() {
    const { shown, hidden } = arrange(this.#charts, this.#arrangement);
    const before = this.#tracks;
    this.#shownIds = shown.map(({ id }) => id);
    this.#tracks = new Map();
    const rows = shown.flatMap((chart, index) => {
      const key = keyOf(chart);
      const track = before.get(key) ?? this.#newTrack(chart);
      before.delete(key);
      this.#tracks.set(key, track);
      const { subject } = chart;
      const isFirst = shown.findIndex((other) => other.subject === subject) === index;
      const controls = isFirst && this.#options.subjectControls(subject);
      if (shown[index - 1]?.subject === subject) return track.element;
      const heading = (isFirst && this.#headings.get(subject)) || headingOf(subject, controls);
      if (isFirst) this.#headings.set(subject, heading);
      return [heading, track.element];
    });
    before.forEach(({ removal }) => removal.abort());
    const second = rows.findIndex((row, index) => index > 0 && row.className === 'subject');
    keep(this.element, rows.toSpliced(second < 0 ? rows.length : second, 0, this.inset));
    this.#showFooter(hidden);
  }

  /** @param {ChartPlan[]} removed */
  #showFooter(removed) {
    const { order, hidden } = this.#arrangement;
    const restore = (/** @type {ChartPlan} */ { id, title }) =>
      button([icon('plus'), title], () => this.#rearrange({ hidden: hidden.filter((other) => other !== id) }));
    this.footer.hidden = removed.length + order.length === 0;
    fill(
      this.footer,
      removed.length > 0 && h('span', { class: 'muted' }, 'Removed charts'),
      removed.map(restore),
      button('Reset the layout', () => this.#rearrange({ order: [], hidden: [] }), { class: 'quiet' }),
    );
  }
}
