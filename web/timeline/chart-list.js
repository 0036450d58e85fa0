// The charts under their subjects, in the user's arrangement, which is remembered and stands in the URL.
import { splitList } from '../core/address.js';
import { recall, remember } from '../core/remembered.js';
import { setParams } from '../core/router.js';
import { button, fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { arrange, moved } from './layout.js';

/**
 * @typedef {import('./layout.js').ChartPlan} ChartPlan
 * @typedef {import('./layout.js').Arrangement} Arrangement
 * @typedef {{ element: HTMLElement, redraw: () => void }} Track
 */

export class ChartList {
  element = h('div');
  footer = h('div', { class: 'row removed' });
  /** @type {ChartPlan[]} */
  #charts = [];
  /** @type {Arrangement} */
  #arrangement = { order: [], hidden: [] };
  /** @type {string[]} */
  #shownIds = [];
  /** @type {Map<string, Track & { removal: AbortController }>} By all that decides how a chart looks. */
  #tracks = new Map();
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
   * @param {boolean} isArrival On arrival, a URL with no arrangement gets the remembered one.
   */
  applyParams(params, isArrival) {
    const given = { order: splitList(params.get('order')), hidden: splitList(params.get('hidden')) };
    const isRecalled = isArrival && !params.has('order') && !params.has('hidden');
    this.#arrangement = isRecalled ? recall('arrangement', given) : given;
    setParams(this.#arrangement);
    this.#show();
  }

  /** @param {ChartPlan[]} charts */
  setCharts(charts) {
    this.#charts = charts;
    this.#show();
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
    handle.ondragstart = () => (this.#dragged = chart.id);
    handle.ondragend = () => (this.#dragged = '');
    element.ondragover = (event) => this.#dragged && event.preventDefault();
    element.ondrop = () => this.#move(this.#dragged, this.#shownIds.indexOf(chart.id));
    return { element, redraw, removal };
  }

  #show() {
    const { shown, hidden } = arrange(this.#charts, this.#arrangement);
    const before = this.#tracks;
    const focused = document.activeElement;
    this.#shownIds = shown.map(({ id }) => id);
    this.#tracks = new Map();
    const rows = shown.map((chart, index) => {
      const key = JSON.stringify([chart.id, chart.unit, chart.lines, chart.series[0].formula]);
      const track = before.get(key) ?? this.#newTrack(chart);
      before.delete(key);
      this.#tracks.set(key, track);
      const { subject } = chart;
      const isFirst = shown.findIndex((other) => other.subject === subject) === index;
      const controls = isFirst && this.#options.subjectControls(subject);
      return [
        shown[index - 1]?.subject !== subject && h('div', { class: 'subject' }, h('h2', {}, subject), controls),
        track.element,
      ];
    });
    before.forEach(({ removal }) => removal.abort());
    fill(this.element, rows);
    if (focused instanceof HTMLElement && this.element.contains(focused)) focused.focus();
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
