// One stored session.
import { splitList } from '../core/address.js';
import { api, curlFor, get } from '../core/api.js';
import { every, onceSettled, oneAtATime } from '../core/latest.js';
import { setParams, setTitle } from '../core/router.js';
import { rangeQuery, samplesFetcher } from '../core/stored.js';
import { isFormula, withItem } from '../counters/choice.js';
import { openPicker } from '../counters/picker.js';
import { Examiner } from '../details/examiner.js';
import { verdictView } from '../details/findings.js';

import { confirmDeletion, exportActions, nameOf, openEditor } from '../sessions/actions.js';
import { baseOf, groupBy, marksOf } from '../timeline/layout.js';
import { showMissing } from '../timeline/missing.js';
import { Samples } from '../timeline/samples.js';
import { TILE_POINTS, Tiles } from '../timeline/tiles.js';
import { Timeline } from '../timeline/timeline.js';
import { button, fill, h } from '../ui/dom.js';
import { icon, iconButton } from '../ui/icons.js';
import { onKeys } from '../ui/keys.js';
import { openMarkerForm } from '../ui/marker-form.js';
import { withMenu } from '../ui/menu.js';
import { errorNotice, toastError } from '../ui/notices.js';
import { headingView, openFacts, sceneActions, statusView } from './heading.js';
import { changesOf, choiceOf, seriesFor } from './shown-series.js';

const RECORDING_REFRESH_MS = 1500;
const MOST_EVENTS = 3000;

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { id, params, signal }) {
  const page = new SessionPage(await get(`/sessions/${id}`, {}, signal), signal);
  await page.applyParams(params, true);
  fill(root, page.content);
  return (changed) => page.applyParams(changed, false);
}

class SessionPage {
  #samples = new Samples(() => this.#onSamples());
  #tiles = new Tiles();
  #heading = h('div', { class: 'grow session-heading' });
  #status = h('div', { class: 'status' });
  #verdict = h('div', { class: 'row verdict-line' });
  #missing = h('div', { class: 'missing' });
  #banner = h('div', { class: 'banner' });
  #stop = button('Stop', () => api('POST', `${this.#path}/stop`).then(this.#reload, toastError), {
    class: 'danger stop',
  });
  #scenes = withMenu(button([icon('flag'), 'Scenes']), () => sceneActions(this.#timeline.axis));
  /** @type {import('./shown-series.js').Changes} */
  #changes = { add: [], drop: [] };
  /** @type {Map<string, string>} How to ask for each series: a formula goes by its definition. */
  #items = new Map();
  /** @type {Map<string, number | null>} Over the selection, or the whole session. */
  #means = new Map();
  /** @type {Timeline} */
  #timeline;
  #examiner;
  #session;
  #path;
  #signal;

  /**
   * @param {import('../core/types.js').Session} session
   * @param {AbortSignal} signal
   */
  constructor(session, signal) {
    this.#session = session;
    this.#signal = signal;
    this.#path = `/sessions/${session.id}`;
    const fetchSamples = samplesFetcher(session.id, signal);
    this.#samples.fetch = (names, range, points) => fetchSamples(this.#itemsOf(names), range, points);
    this.#timeline = new Timeline({
      samples: this.#samples,
      device: session.device,
      simulated: session.simulated,
      followMs: Infinity,
      status: this.#status,
      restingValue: (name) => this.#means.get(name),
      curl: (names) => curlFor(`${this.#path}/samples`, { series: this.#itemsOf(names), ...rangeQuery(axis.view) }),
      addFormula: (formula) => this.#choose(withItem(this.#choice, formula)),
      onTargetFps: () => Promise.all([this.#examiner.showDetails(), this.#examiner.showBand()]),
      signal,
    });
    const { axis } = this.#timeline;
    this.#examiner = new Examiner(this.#timeline, {
      session: () => session.id,
      formulas: () => this.#changes.add.filter(isFormula),
      onDetails: (details) => this.#showMeans(details),
      simulated: session.simulated,
      signal,
    });
    const showLanes = onceSettled(this.#showLanes, 80, signal);
    axis.listen((change) => change === 'view' && showLanes(), signal);
    const mark = () => ({
      t: axis.cursor ?? axis.selection?.from ?? axis.timeAt(0.5),
      text: `Marker ${this.#session.markers.length + 1}`,
    });
    const dropMarker = (/** @type {KeyboardEvent} */ { shiftKey }) =>
      shiftKey ? openMarkerForm(mark(), this.#mark) : this.#mark(mark()).catch(toastError);
    onKeys({ '/': () => this.#pickSeries(), m: dropMarker }, signal);
    every(() => this.#session.state === 'recording' && this.#reload(), RECORDING_REFRESH_MS, signal);
    this.#showSession();
    const top = h('div', { class: 'row session-top' }, this.#heading, this.#buttons());
    this.content = [top, this.#verdict, this.#tiles.element, this.#missing, this.#examiner.element, this.#banner];
  }

  #buttons() {
    const { id } = this.#session;
    return h(
      'div',
      { class: 'row' },
      this.#stop,
      this.#scenes,
      button([icon('plus'), 'Charts'], () => this.#pickSeries(), { title: '/' }),
      withMenu(button([icon('download'), 'Export']), () =>
        exportActions(id, rangeQuery(this.#timeline.axis.selection)),
      ),
      h('a', { class: 'button', href: `#/compare?base=${id}` }, 'Compare'),
      iconButton('info', 'About this session', () => openFacts(this.#session)),
      iconButton('edit', 'Edit name, tags and notes', () => openEditor(this.#session, this.#reload)),
      iconButton('trash', 'Delete this session', () =>
        confirmDeletion([this.#session], () => (location.hash = '#/sessions')),
      ),
    );
  }

  /**
   * @param {URLSearchParams} params
   * @param {boolean} isArrival
   */
  async applyParams(params, isArrival) {
    const add = await this.#checked(splitList(params.get('add'))).catch((error) => {
      toastError(error);
      return [];
    });
    if (this.#signal.aborted) return;
    const before = this.#changes.add.join();
    this.#changes = { add, drop: splitList(params.get('drop')) };
    this.#showSeries();
    this.#timeline.applyParams(params, isArrival);
    if (!isArrival && add.join() !== before) this.#examiner.showDetails();
  }

  get #choice() {
    return choiceOf(this.#session.series, this.#changes);
  }

  /** @param {string[]} names */
  #itemsOf(names) {
    return names.map((name) => this.#items.get(name) ?? name);
  }

  #reload = oneAtATime(async () => {
    try {
      const before = this.#session;
      this.#session = await get(this.#path, {}, this.#signal);
      this.#showSession();
      if (before.series.length !== this.#session.series.length) this.#showSeries();
      if (before.state === 'recording' && !this.#timeline.axis.selection) this.#examiner.showDetails();
      fill(this.#banner);
    } catch (error) {
      fill(this.#banner, errorNotice(error));
    }
  });

  #showSession() {
    const session = this.#session;
    setTitle(nameOf(session));
    fill(this.#heading, headingView(session));
    fill(this.#status, statusView(session));
    showMissing(
      this.#missing,
      session.messages,
      session.device.sources?.filter(({ available }) => available),
    );
    this.#stop.hidden = session.state !== 'recording';
    this.#scenes.hidden = session.markers.length === 0;
    this.#samples.end = Math.max(session.duration_ms, 1);
    this.#timeline.axis.setExtent({ from: 0, to: this.#samples.end });
    this.#timeline.axis.setMarks(marksOf(session.markers));
    this.#timeline.redraw();
  }

  #showSeries() {
    const series = seriesFor(this.#session.series, this.#choice);
    if (series.some(({ name, item }) => (this.#items.get(name) ?? item) !== item)) this.#samples.clear();
    for (const { name, item } of series) this.#items.set(name, item);
    this.#tiles.setSeries(series);
    this.#timeline.setSeries(series);
    this.#onSamples();
  }

  #onSamples() {
    if (this.#signal.aborted) return;
    fill(this.#banner, this.#samples.error !== undefined && errorNotice(this.#samples.error));
    const { selection, extent } = this.#timeline.axis;
    const range = selection ?? extent;
    this.#tiles.show(
      (name) => this.#means.get(name),
      (name) => this.#samples.columns(name, range, TILE_POINTS),
      range,
    );
    this.#timeline.redraw();
  }

  /** @param {import('../details/panel.js').Details} details */
  #showMeans({ summary, diagnosis }) {
    this.#means = new Map(summary.series.map(({ name, mean }) => [name, mean]));
    const lead = `Means of the ${this.#timeline.axis.selection ? 'selection' : 'whole session'}`;
    const verdict = 'limit' in diagnosis && diagnosis.limit !== 'unknown' && verdictView(diagnosis);
    const reveal = button('All figures', () => this.#examiner.panel.reveal(), { class: 'quiet link' });
    fill(this.#verdict, verdict, h('span', { class: 'muted' }, lead), reveal);
    this.#onSamples();
  }

  #showLanes = oneAtATime(async () => {
    const { axis, lanes } = this.#timeline;
    const query = { ...rangeQuery(axis.view), points: MOST_EVENTS };
    try {
      const { events, omitted } = await get(`${this.#path}/events`, query, this.#signal);
      lanes.show(events, omitted);
    } catch (error) {
      fill(this.#banner, errorNotice(error));
    }
  });

  #pickSeries() {
    const counters = [...groupBy(this.#session.series, ({ name }) => baseOf(name))].map(([name, [first]]) => ({
      ...first,
      name,
    }));
    openPicker({
      title: 'Charts',
      catalog: { counters, presets: [] },
      choice: this.#choice,
      apply: (choice) => this.#choose(choice),
    });
  }

  /**
   * The server says what is wrong with a formula, and how a typed name is spelled.
   * @param {string[]} items
   */
  async #checked(items) {
    if (items.every((item) => this.#changes.add.includes(item))) return items;
    const series = await samplesFetcher(this.#session.id, this.#signal)(items, { from: 0, to: 1 }, 2);
    return items.map((item, index) => (isFormula(item) ? item : baseOf(series[index]?.name ?? item)));
  }

  /** @param {string[]} choice */
  async #choose(choice) {
    const { add, drop } = changesOf(this.#session.series, choice);
    this.#changes = { add: await this.#checked(add), drop };
    setParams(this.#changes, { push: true });
    this.#showSeries();
    this.#examiner.showDetails();
  }

  /** @param {import('../core/types.js').Marker} marker */
  #mark = async (marker) => {
    await api('POST', `${this.#path}/markers`, { body: marker });
    await this.#reload();
  };
}
