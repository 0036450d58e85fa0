// The Live page: the device as it is now, and the recording of it.
import { api, curlFor, get } from '../core/api.js';
import { deviceFacts, deviceName } from '../core/describe.js';
import { formatCount, formatValue } from '../core/format.js';
import { every, onceSettled, oneAtATime } from '../core/latest.js';
import { fetchDiagnosis, fetchSummary, rangeQuery, samplesFetcher } from '../core/stored.js';
import { withItem } from '../counters/choice.js';
import { openPicker } from '../counters/picker.js';
import { DetailsPanel } from '../details/panel.js';
import { marksOf } from '../timeline/layout.js';
import { showMissing } from '../timeline/missing.js';
import { Samples } from '../timeline/samples.js';
import { Tiles } from '../timeline/tiles.js';
import { Timeline } from '../timeline/timeline.js';
import { fill, h, setText } from '../ui/dom.js';
import { onKeys } from '../ui/keys.js';
import { openMarkerForm } from '../ui/marker-form.js';
import { notice, simulatedBadge, toast, toastError } from '../ui/notices.js';
import { Controls } from './controls.js';
import { LiveFeed } from './feed.js';
import { settingsFrom } from './settings.js';
import { openTargetPicker } from './target-picker.js';
import { currentValue, unrecordedDetails } from './unrecorded.js';
import { Watch } from './watch.js';

const FOLLOW_MS = 30_000;
/** The charts fill this much from the left before they start to scroll. */
const FIRST_VIEW_MS = 10_000;
const DISCONNECTED = {
  message: 'The connection is lost. A recording carries on; this page keeps trying and will fill in what it missed',
  hint: 'after a pulled cable, repeat `adb forward tcp:8080 tcp:8080`',
};

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, signal }) {
  const page = new LivePage(await get('/device', {}, signal), params, signal);
  fill(root, page.content);
  return (changed) => page.applyParams(changed);
}

class LivePage {
  #samples = new Samples(() => this.#timeline.redraw());
  #feed = new LiveFeed(this.#samples);
  #tiles = new Tiles();
  #banner = h('div', { class: 'banner', role: 'status' });
  #outcome = h('div', { class: 'outcome' });
  #missing = h('div', { class: 'missing', hidden: true });
  #cost = h('span', { title: 'hwscope’s own CPU use, as a share of one core' }, 'Connecting…');
  #lost = h('span');
  /** @type {URLSearchParams | null} Holds a view that can be shown once it is known how far the recording goes. */
  #arrival;
  /** @type {Timeline} */
  #timeline;
  #controls;
  #details;
  #watch;
  #signal;

  /**
   * @param {import('../core/types.js').Device} device
   * @param {URLSearchParams} params
   * @param {AbortSignal} signal
   */
  constructor(device, params, signal) {
    const simulated = Boolean(device.simulated);
    this.#signal = signal;
    this.#arrival = params;
    this.#timeline = new Timeline({
      samples: this.#samples,
      device,
      simulated,
      followMs: FOLLOW_MS,
      status: h('div', { class: 'status' }, this.#cost, this.#lost, simulated && simulatedBadge()),
      restingValue: (name) => this.#currentValue(name),
      curl: (series) => this.#curl(series),
      addFormula: (formula) => this.#change({ counters: withItem(this.#watch.settings.counters, formula) }),
      onTargetFps: () => this.#showDetails(),
      signal,
    });
    this.#details = new DetailsPanel(this.#timeline.axis, simulated);
    const actions = {
      record: () => this.#record().catch(toastError),
      mark: () => openMarkerForm(this.#nextMarker(), (marker) => this.#mark(marker)),
      pause: () => this.#pause(),
      pickCounters: () => this.#pickCounters().catch(toastError),
      pickTarget: () => openTargetPicker((target) => this.#change({ target })),
    };
    this.#controls = new Controls({ ...actions, change: (changes) => this.#change(changes).catch(toastError) });
    const dropMarker = (/** @type {KeyboardEvent} */ { shiftKey }) =>
      shiftKey ? actions.mark() : this.#mark(this.#nextMarker()).catch(toastError);
    onKeys({ r: actions.record, p: actions.pause, '/': actions.pickCounters, m: dropMarker }, signal);
    this.#watch = new Watch(params, {
      onMessage: (message) => this.#receive(message),
      onConnection: (connected) => fill(this.#banner, !connected && notice(DISCONNECTED, 'warning')),
      signal,
    });
    this.#controls.show(this.#watch.settings, null);
    this.#followAxis();
    this.#timeline.applyParams(params, true);
    every(() => this.#feed.session && this.#showBand(), 3000, signal);

    const facts = h('span', { class: 'muted' }, deviceFacts(device).join(' · '));
    const heading = h(
      'div',
      { class: 'row heading' },
      h('h1', {}, deviceName(device)),
      simulated && simulatedBadge(),
      facts,
    );
    const lower = [this.#tiles.element, this.#missing, this.#timeline.element, this.#details.element, this.#banner];
    this.content = [heading, this.#controls.element, this.#outcome, ...lower];
  }

  /** @param {URLSearchParams} params */
  applyParams(params) {
    this.#timeline.applyParams(params, false);
    if (!this.#feed.session) this.#change(settingsFrom(params)).catch(toastError);
  }

  #followAxis() {
    const { axis } = this.#timeline;
    const showDetails = onceSettled(this.#showDetails, 60, this.#signal);
    axis.setExtent({ from: 0, to: FIRST_VIEW_MS });
    axis.listen((change) => {
      if (change === 'view') this.#controls.showPaused(axis.followMs === null);
      if (change === 'selection') showDetails();
    }, this.#signal);
  }

  /** @param {import('../core/types.js').LiveMessage} message */
  #receive(message) {
    if (message.type === 'feed') this.#startFeed(message);
    if (message.type === 'batch') this.#addBatch(message);
    if (message.type === 'error') fill(this.#outcome, notice(message.error, 'error'));
    if (message.type === 'marker' && message.session === this.#feed.session) this.#showMarkers([message]);
  }

  /** @param {import('../core/types.js').Feed} message */
  #startFeed(message) {
    const { axis, ruler } = this.#timeline;
    const { session } = message;
    const before = this.#feed.session;
    this.#samples.fetch = null;
    if (this.#feed.start(message)) {
      axis.follow(axis.followMs ?? FOLLOW_MS);
      axis.select(null);
      axis.setExtent({ from: 0, to: FIRST_VIEW_MS });
      ruler.showDiagnosis([]);
    }
    if (session) fill(this.#outcome);
    else this.#arrival = null;
    if (before && before !== session) this.#announceSaved(before);
    if (session)
      get(`/sessions/${session}`, {}, this.#signal).then(
        ({ markers }) => session === this.#feed.session && this.#showMarkers(markers),
        () => {},
      );
    this.#controls.show(message.settings, session);
    this.#showSeries();
    this.#showMarkers([]);
  }

  /** @param {import('../core/types.js').Batch} batch */
  #addBatch(batch) {
    const [feed, { axis, lanes }] = [this.#feed, this.#timeline];
    const { markers } = feed;
    feed.add(batch);
    if (feed.session) this.#samples.fetch ??= samplesFetcher(feed.session, this.#signal);
    const { from, to } = feed.extent ?? axis.extent;
    axis.setExtent({ from, to: Math.max(to, from + Math.min(FIRST_VIEW_MS, axis.followMs ?? Infinity)) });
    if (this.#arrival) this.#timeline.applyParams(this.#arrival, true);
    this.#arrival = null;
    if (batch.added.length + batch.messages.length > 0) this.#showSeries();
    if (feed.markers !== markers) this.#showMarkers([]);
    if (batch.events.length > 0) lanes.show(feed.events, 0);
    const recent = { from: Math.max(from, to - FOLLOW_MS), to: Math.max(to, from + FIRST_VIEW_MS) };
    this.#tiles.show(
      (name) => this.#currentValue(name),
      (name) => this.#samples.live(name),
      recent,
    );
    this.#timeline.redraw();
    this.#controls.showElapsed(to);
    setText(this.#cost, `hwscope ${formatValue(batch.own_cpu_percent, '%')} CPU`);
    setText(this.#lost, `${formatCount(batch.lost_samples)} lost`);
    this.#lost.className = batch.lost_samples > 0 ? 'lost' : '';
    this.#lost.title = `Lost samples, beside ${formatCount(batch.samples)} taken`;
  }

  #showSeries() {
    this.#tiles.setSeries(this.#feed.series);
    this.#timeline.setSeries(this.#feed.series);
    showMissing(this.#missing, this.#feed.messages);
  }

  /** @param {import('../core/types.js').Marker[]} more */
  #showMarkers(more) {
    for (const marker of more) this.#feed.mark(marker);
    this.#timeline.axis.setMarks(marksOf(this.#feed.markers));
  }

  /** @param {string} name */
  #currentValue(name) {
    const patienceMs = 5000 + 2 * (this.#feed.settings.interval_ms ?? 0);
    return currentValue(this.#samples.live(name), this.#feed.extent?.to ?? 0, patienceMs);
  }

  /** @param {string[]} series */
  #curl(series) {
    const { session, settings } = this.#feed;
    if (session) return curlFor(`/sessions/${session}/samples`, { series, ...rangeQuery(this.#timeline.axis.view) });
    const formulaOf = (/** @type {string} */ name) =>
      settings.counters?.find((item) => `user.${item}`.startsWith(`${name}=`));
    const counters = [...new Set(series.map((name) => formulaOf(name) ?? name.split('@')[0]))];
    return curlFor('/now', {
      series: counters,
      per_cpu: settings.per_cpu,
      per_thread: settings.per_thread,
      ...settings.target,
    });
  }

  #showDetails = oneAtATime(async () => {
    const {
      axis: { selection },
      targetFps,
      fps,
    } = this.#timeline;
    const { session, series } = this.#feed;
    if (!selection) return (this.#details.element.hidden = true);
    this.#details.expect();
    if (!session)
      return this.#details.show({
        ...unrecordedDetails(series, (name) => this.#samples.live(name), selection),
        targetFps: fps,
      });
    await Promise.all([
      fetchSummary(session, selection, this.#signal),
      fetchDiagnosis(session, selection, targetFps, this.#signal),
    ]).then(
      ([summary, diagnosis]) => this.#details.show({ summary, diagnosis, targetFps: fps }),
      (error) => this.#details.fail(error),
    );
  });

  /** A failure leaves the band as it was: the banner already tells of a lost connection. */
  #showBand = oneAtATime(async () => {
    const { session } = this.#feed;
    const { axis, ruler, targetFps } = this.#timeline;
    if (!session || document.hidden || !this.#feed.series.some(({ name }) => /^(gpu|frame|app)\./.test(name))) return;
    const diagnosis = await fetchDiagnosis(session, axis.view, targetFps, this.#signal).catch(() => null);
    if (diagnosis && session === this.#feed.session) ruler.showDiagnosis(diagnosis.timeline);
  });

  /** @param {import('../core/types.js').Settings} changes */
  async #change(changes) {
    if (this.#feed.session) throw new Error('stop the recording first, or open its session to add formulas there');
    try {
      await this.#watch.change(changes);
      fill(this.#outcome);
    } finally {
      this.#controls.show(this.#watch.settings, this.#feed.session);
    }
  }

  async #pickCounters() {
    const { counters, target } = this.#watch.settings;
    const catalog = await get('/counters', { ...target }, this.#signal);
    openPicker({ title: 'Counters', catalog, choice: counters, apply: (choice) => this.#change({ counters: choice }) });
  }

  async #record() {
    const name = this.#controls.name.value.trim() || undefined;
    if (this.#feed.session) await api('POST', `/sessions/${this.#feed.session}/stop`);
    else await api('POST', '/sessions', { body: { name, ...this.#watch.settings } });
  }

  /** @param {number} session */
  #announceSaved(session) {
    const links = [
      h('a', { href: `#/sessions/${session}` }, `Open session ${session}`),
      ' or ',
      h('a', { href: '#/sessions' }, 'see all sessions'),
    ];
    this.#outcome.append(h('p', { class: 'notice saved', role: 'status' }, 'The recording has ended. ', links, '.'));
  }

  #nextMarker() {
    return { t: this.#feed.extent?.to ?? 0, text: `Marker ${this.#feed.markers.length + 1}` };
  }

  /** @param {import('../core/types.js').Marker} marker */
  async #mark(marker) {
    const { session } = this.#feed;
    this.#showMarkers([session ? await api('POST', `/sessions/${session}/markers`, { body: marker }) : marker]);
    if (!session) toast('Marked on this page only: nothing is being recorded');
  }

  #pause() {
    const { axis } = this.#timeline;
    if (axis.followMs !== null) return axis.setView(axis.view);
    axis.select(null);
    axis.follow(FOLLOW_MS);
  }
}
