// One stored session.
import { toMicrosecond } from '../charts/axis.js';
import { listParam } from '../core/address.js';
import { api, curlFor, get } from '../core/api.js';
import { onReconnection } from '../core/connection.js';
import { isFormula, itemsFor } from '../core/formulas.js';
import { every, onceSettled, oneAtATime } from '../core/latest.js';
import { setParams, setPath, setTitle } from '../core/router.js';
import { salvage } from '../core/salvage.js';
import { changeMarker, fetchSummary, rangeQuery, samplesFetcher } from '../core/stored.js';
import { withItem } from '../counters/choice.js';
import { openPicker } from '../counters/picker.js';
import { Examiner } from '../details/examiner.js';
import { verdictView } from '../details/findings.js';
import { hasStacks, Inquiry } from '../explain/inquiry.js';
import { confirmDeletion, exportActions, nameOf, openEditor } from '../sessions/actions.js';
import { groupBy, marksOf } from '../timeline/layout.js';
import { showMissing } from '../timeline/missing.js';
import { Samples } from '../timeline/samples.js';
import { TILE_POINTS, Tiles } from '../timeline/tiles.js';
import { Timeline } from '../timeline/timeline.js';
import { button, fill, h } from '../ui/dom.js';
import { icon, iconButton } from '../ui/icons.js';
import { onKeys } from '../ui/keys.js';
import { nextMarkerText, openMarkerEditor, openMarkerForm } from '../ui/markers.js';
import { withMenu } from '../ui/menu.js';
import { backgroundError, leftOutNotice, toastError } from '../ui/notices.js';
import { headingView, openFacts, sceneActions, statusView } from './heading.js';
import { changesOf, choiceOf, exportedSeries, seriesFor } from './shown-series.js';

const RECORDING_REFRESH_MS = 1500;
const MOST_EVENTS = 3000;

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { id, params, arrival, signal }) {
  const session = await get(`/sessions/${id}`, {}, signal);
  // "latest" would be another session by the time that a link is opened.
  setPath(`/sessions/${session.id}`);
  const page = new SessionPage(session, signal);
  // A link shows what its sender saw, whichever charts its reader has removed.
  await page.applyParams(params, arrival === 'click');
  fill(root, page.content);
  return (changed) => page.applyParams(changed, false).catch(toastError);
}

class SessionPage {
  #samples = new Samples(() => this.#onSamples());
  #tiles = new Tiles();
  #heading = h('div', { class: 'grow session-heading' });
  #status = h('div', { class: 'status' });
  #verdict = h('div', { class: 'row verdict-line' });
  #missing = h('div', { class: 'missing' });
  #failure = h('div', { class: 'outcome' });
  #leftOut = h('div', { class: 'outcome stack' });
  #stop = button(
    'Stop',
    ({ detail }) => detail < 2 && api('POST', `${this.#path}/stop`).then(this.#reload, toastError),
    {
      class: 'danger stop',
    },
  );
  #scenes = withMenu(button([icon('fit'), 'Scenes']), () => sceneActions(this.#timeline.axis));
  /** @type {import('./shown-series.js').Changes} */
  #changes = { add: [], drop: [] };
  /** @type {import('../core/types.js').Series[]} The series that `add` brings. */
  #added = [];
  /** Counts the changes of the URL, so that a slow answer to an earlier one is dropped. */
  #visits = 0;
  /** @type {Map<string, number | null>} Over the selection, or the whole session. */
  #means = new Map();
  /** @type {Timeline} */
  #timeline;
  #examiner;
  #inquiry;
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
    this.#samples.fetch = samplesFetcher(session.id, signal, () => this.#formulas);
    this.#timeline = new Timeline({
      samples: this.#samples,
      device: session.device,
      simulated: session.simulated,
      followMs: Infinity,
      status: this.#status,
      restingValue: (name) => this.#means.get(name),
      curl: (names) =>
        curlFor(`${this.#path}/samples`, { series: itemsFor(names, this.#formulas), ...rangeQuery(axis.view) }),
      addFormula: (formula) => this.#choose(withItem(this.#choice, formula)),
      onTargetFps: () => Promise.all([this.#examiner.showDetails(), this.#examiner.showBand()]),
      signal,
    });
    const { axis } = this.#timeline;
    this.#examiner = new Examiner(this.#timeline, {
      session: () => session.id,
      formulas: () => this.#formulas,
      onDetails: (details) => this.#showMeans(details),
      simulated: session.simulated,
      signal,
    });
    this.#inquiry = hasStacks(session) ? new Inquiry(this.#timeline, session, signal) : null;
    const showLanes = onceSettled(this.#showLanes, 80, signal);
    axis.listen((change) => change === 'view' && showLanes(), signal);
    const dropMarker = (/** @type {KeyboardEvent} */ { shiftKey }) =>
      shiftKey ? openMarkerForm(this.#nextMarker(), this.#mark) : this.#mark(this.#nextMarker()).catch(toastError);
    onKeys({ '/': () => this.#pickSeries(), m: dropMarker }, signal);
    every(() => this.#session.state === 'recording' && this.#reload(), RECORDING_REFRESH_MS, signal);
    onReconnection(() => Promise.all([this.#reload(), this.#showLanes()]), signal);
    this.#showSession();
    const top = h('div', { class: 'row session-top' }, this.#heading, this.#buttons());
    /** @type {HTMLElement[]} */
    this.content = [top, this.#failure, this.#leftOut, this.#verdict, this.#tiles.element, this.#missing];
    this.content.push(...(this.#inquiry ? [this.#inquiry.element] : []), this.#examiner.element);
  }

  #buttons() {
    const { id } = this.#session;
    return h(
      'div',
      { class: 'row' },
      this.#stop,
      this.#scenes,
      withMenu(button([icon('flag'), 'Markers']), () => [
        { label: 'Add a marker', run: () => openMarkerForm(this.#nextMarker(), this.#mark) },
        { label: 'Rename or delete markers', run: () => openMarkerEditor(this.#session.markers, this.#changeMarker) },
      ]),
      button([icon('plus'), 'Charts'], () => this.#pickSeries(), { title: '/' }),
      withMenu(button([icon('download'), 'Export']), () =>
        exportActions(id, rangeQuery(this.#timeline.axis.selection), (format) =>
          exportedSeries(this.#series, this.#changes, format),
        ),
      ),
      h('a', { class: 'button', href: `#/compare?base=${id}` }, 'Compare'),
      iconButton('info', 'About this session', () => openFacts(this.#session)),
      iconButton('edit', 'Edit name, tags and notes', () => openEditor(this.#session, this.#reload)),
      iconButton('trash', 'Delete this session', () =>
        confirmDeletion([this.#session], (gone) => gone.length > 0 && (location.hash = '#/sessions')),
      ),
    );
  }

  /**
   * @param {URLSearchParams} params
   * @param {boolean} recalls Whether the remembered arrangement of charts applies.
   */
  async applyParams(params, recalls) {
    const visit = ++this.#visits;
    const [asked, drop] = [listParam(params, 'add'), listParam(params, 'drop')];
    let added = asked.length > 0 && asked.join() === this.#changes.add.join() ? this.#added : [];
    const { kept, leftOut } =
      added.length > 0
        ? { kept: asked, leftOut: [] }
        : await salvage(asked, async (items) => (added = await this.#describe(items)));
    if (this.#signal.aborted || visit !== this.#visits) return;
    fill(this.#leftOut, leftOut.map(leftOutNotice));
    this.#setChanges({ add: kept, drop }, added);
    setParams(this.#changes);
    this.#timeline.applyParams(params, recalls);
    this.#inquiry?.applyParams(params);
  }

  get #choice() {
    return choiceOf(this.#session.series, this.#changes);
  }

  get #series() {
    return seriesFor(this.#session.series, this.#changes, this.#added);
  }

  get #formulas() {
    return this.#changes.add.filter(isFormula);
  }

  #reload = oneAtATime(async () => {
    try {
      const before = this.#session;
      this.#session = await get(this.#path, {}, this.#signal);
      this.#showSession();
      if (before.series.length !== this.#session.series.length) this.#showSeries();
      if (before.state === 'recording' && !this.#timeline.axis.selection) this.#examiner.showDetails();
      if (this.#session.state === 'recording') this.#inquiry?.refresh();
      else if (before.state === 'recording') this.#inquiry?.showAll();
      fill(this.#failure);
    } catch (error) {
      fill(this.#failure, backgroundError(error));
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
    this.#samples.end = Math.max(session.duration_ms, 1);
    this.#timeline.axis.setExtent({ from: 0, to: this.#samples.end });
    this.#timeline.axis.setMarks(marksOf(session.markers));
    this.#scenes.hidden = this.#timeline.axis.scenes.length === 0;
    this.#timeline.redraw();
  }

  #showSeries() {
    const series = this.#series;
    this.#tiles.setSeries(series);
    this.#timeline.setSeries(series);
    this.#onSamples();
  }

  #onSamples() {
    if (this.#signal.aborted) return;
    fill(this.#failure, backgroundError(this.#samples.error));
    const { selection, extent } = this.#timeline.axis;
    const range = selection ?? extent;
    this.#tiles.show(
      (name) => this.#means.get(name),
      (name) => this.#samples.columns(name, range, TILE_POINTS),
      range,
    );
    this.#timeline.redraw();
  }

  /** @param {import('../details/panel.js').Details | null} details */
  #showMeans(details) {
    const diagnosis = details?.diagnosis;
    this.#means = new Map(details?.summary.series.map(({ name, mean }) => [name, mean]));
    const lead = `Means of the ${this.#timeline.axis.selection ? 'selection' : 'whole session'}`;
    const verdict = diagnosis && 'limit' in diagnosis && diagnosis.limit !== 'unknown' && verdictView(diagnosis);
    const reveal = button('All figures', () => this.#examiner.panel.reveal(), { class: 'quiet link' });
    fill(this.#verdict, verdict, h('span', { class: 'muted' }, lead), reveal);
    this.#onSamples();
  }

  #showLanes = oneAtATime(async () => {
    const { axis, lanes } = this.#timeline;
    const query = { ...rangeQuery(axis.view), points: MOST_EVENTS };
    try {
      lanes.show(await get(`${this.#path}/events`, query, this.#signal));
    } catch (error) {
      fill(this.#failure, backgroundError(error));
    }
  });

  #pickSeries() {
    const counters = [...groupBy(this.#session.series, ({ counter }) => counter)].map(([name, [first]]) => ({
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
   * The server says what series these give, or what is wrong with them.
   * @param {string[]} added
   */
  async #describe(added) {
    const items = added.filter((item) => !this.#session.series.some(({ counter }) => counter === item));
    if (items.length === 0) return [];
    const { series } = await fetchSummary(this.#session.id, { from: 0, to: 1 }, this.#signal, items);
    return series.filter(({ remainder }) => !remainder);
  }

  /**
   * @param {import('./shown-series.js').Changes} changes
   * @param {import('../core/types.js').Series[]} added
   */
  #setChanges(changes, added) {
    const before = this.#formulas;
    [this.#changes, this.#added] = [changes, added];
    // Points and figures go by name, which may now stand for another formula.
    if (before.some((formula) => !changes.add.includes(formula))) {
      this.#samples.clear();
      this.#showMeans(null);
    }
    this.#showSeries();
    if (before.join() !== this.#formulas.join()) this.#examiner.showDetails();
  }

  /** @param {string[]} choice */
  #choose(choice) {
    const changes = changesOf(this.#session.series, choice);
    return this.#timeline.revealing(async () => {
      this.#setChanges(changes, await this.#describe(changes.add));
      setParams(changes, { push: true });
      fill(this.#leftOut);
    });
  }

  #nextMarker() {
    const { axis } = this.#timeline;
    const t = axis.cursor ?? axis.selection?.from ?? toMicrosecond(axis.timeAt(0.5));
    return { t, text: nextMarkerText(this.#session.markers) };
  }

  /** @param {import('../core/types.js').Marker} marker */
  #mark = async (marker) => {
    await api('POST', `${this.#path}/markers`, { body: marker });
    await this.#reload();
  };

  /** @type {(marker: import('../core/types.js').Marker, text: string | null) => Promise<void>} */
  #changeMarker = async (marker, text) => {
    await changeMarker(this.#session.id, marker, text);
    await this.#reload();
  };
}
