// The Live page: the device as it is now, and the recording of it.
import { api, curlFor, get } from '../core/api.js';
import { deviceFacts, deviceName } from '../core/describe.js';

import { every } from '../core/latest.js';
import { rangeQuery, samplesFetcher } from '../core/stored.js';
import { withItem } from '../counters/choice.js';

import { Examiner } from '../details/examiner.js';
import { marksOf } from '../timeline/layout.js';
import { showMissing } from '../timeline/missing.js';
import { Samples } from '../timeline/samples.js';
import { Tiles } from '../timeline/tiles.js';
import { Timeline } from '../timeline/timeline.js';
import { fill, h } from '../ui/dom.js';
import { onKeys } from '../ui/keys.js';
import { openMarkerForm } from '../ui/marker-form.js';
import { notice, simulatedBadge, toast, toastError } from '../ui/notices.js';
import { Controls } from './controls.js';
import { LiveFeed } from './feed.js';
import { nowQuery, settingsFrom } from './settings.js';
import { liveStatus, savedNotice } from './status.js';
import { foregroundOffer, openTargetPicker } from './target-picker.js';
import { currentValue, unrecordedDetails } from './unrecorded.js';

const FOLLOW_MS = 30_000;
/** The charts fill this much from the left before they start to scroll. */
const FIRST_VIEW_MS = 10_000;
const SESSION_REFRESH_MS = 3000;
const DISCONNECTED = {
  message: 'The connection is lost. A recording carries on; this page keeps trying and will fill in what it missed',
  hint: 'after a pulled cable, repeat `adb forward tcp:8080 tcp:8080`',
};

export class LiveView {
  #samples = new Samples(() => this.#timeline.redraw());
  #feed = new LiveFeed(this.#samples);
  #tiles = new Tiles();
  #banner = h('div', { class: 'banner', role: 'status' });
  #outcome = h('div', { class: 'outcome' });
  #offer = h('div', { class: 'outcome' });
  #missing = h('div', { class: 'missing', hidden: true });

  /** @type {URLSearchParams | null} Holds a view that can be shown once it is known how far the recording goes. */
  #arrival;
  /** @type {Timeline} */
  #timeline;
  #controls;
  #examiner;
  #device;
  #status;
  #watch;
  #signal;

  /**
   * @param {import('../core/types.js').Device} device
   * @param {import('./watch.js').Watch} watch
   * @param {URLSearchParams} params
   * @param {AbortSignal} signal
   */
  constructor(device, watch, params, signal) {
    const simulated = Boolean(device.simulated);
    this.#signal = signal;
    this.#device = device;
    this.#status = liveStatus(simulated);
    this.#arrival = params;
    this.#timeline = new Timeline({
      samples: this.#samples,
      device,
      simulated,
      followMs: FOLLOW_MS,
      status: this.#status.element,
      restingValue: (name) => this.#currentValue(name),
      curl: (series) => this.#curl(series),
      addFormula: (formula) => this.#change({ counters: withItem(this.#watch.settings.counters, formula) }),
      onTargetFps: () => this.#examiner.showDetails(),
      signal,
    });
    const { axis } = this.#timeline;
    this.#examiner = new Examiner(this.#timeline, {
      session: () => this.#feed.session,
      unrecorded: (range) => unrecordedDetails(this.#feed.series, (name) => this.#samples.live(name), range),
      simulated,
      signal,
    });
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
    this.#watch = watch;
    this.#controls.show(this.#watch.settings, null);
    axis.setExtent({ from: 0, to: FIRST_VIEW_MS });
    axis.listen((change) => change === 'view' && this.#controls.showPaused(axis.followMs === null), signal);
    this.#timeline.applyParams(params, true);
    watch.listen({
      onMessage: (message) => this.#receive(message),
      onConnection: (connected) => fill(this.#banner, !connected && notice(DISCONNECTED, 'warning')),
    });
    every(() => this.#refreshSession(), SESSION_REFRESH_MS, signal);

    const facts = h('span', { class: 'muted' }, deviceFacts(device).join(' · '));
    const heading = [h('h1', {}, deviceName(device)), simulated && simulatedBadge(), facts];
    const lower = [this.#tiles.element, this.#missing, this.#examiner.element];
    this.content = [
      h('div', { class: 'row heading' }, heading),
      this.#controls.element,
      this.#outcome,
      this.#offer,
      ...lower,
      this.#banner,
    ];
  }

  /** @param {URLSearchParams} params */
  applyParams(params) {
    this.#timeline.applyParams(params, false);
    if (!this.#feed.session) this.#change(settingsFrom(params)).catch(toastError);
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
    // Another server has taken the port, and its label and facts differ.
    if (message.simulated !== Boolean(this.#device.simulated)) return location.reload();
    const { axis, ruler, lanes } = this.#timeline;
    const { session, settings } = message;
    const before = this.#feed.session;
    this.#samples.fetch = null;
    if (this.#feed.start(message)) {
      axis.follow(axis.followMs ?? FOLLOW_MS);
      axis.select(null);
      axis.setExtent({ from: 0, to: FIRST_VIEW_MS });
      ruler.showDiagnosis([]);
      lanes.show([], 0);
      this.#refreshDevice(settings.target);
    }
    if (session) fill(this.#outcome);
    else this.#arrival = null;
    if (before && before !== session) this.#outcome.append(savedNotice(before));
    this.#controls.show(settings, session);
    this.#showSeries();
    this.#showMarkers([]);
  }

  /**
   * What can be had, and by which route on Android, depends on the target.
   * @param {import('../core/types.js').Target | null} [target]
   */
  async #refreshDevice(target) {
    const { app, pid, cgroup } = target ?? {};
    if (!this.#device.android) return;
    const isOpen = () => !this.#feed.session && Object.keys(this.#feed.settings.target ?? {}).length === 0;
    fill(this.#offer);
    const apply = (/** @type {import('../core/types.js').Target} */ chosen) =>
      this.#change({ target: chosen }).catch(toastError);
    if (isOpen()) foregroundOffer(apply, this.#signal).then((offer) => fill(this.#offer, isOpen() && offer));
    this.#device = await get('/device', { app, pid, cgroup }, this.#signal).catch(() => this.#device);
    showMissing(this.#missing, this.#feed.messages, this.#device.sources);
  }

  /** Fetches what the feed does not carry: the diagnosis, and markers set by scripts or while the page was away. */
  async #refreshSession() {
    const { session } = this.#feed;
    if (!session || document.hidden || this.#banner.hasChildNodes()) return;
    this.#examiner.showBand();
    const stored = await get(`/sessions/${session}`, {}, this.#signal).catch(() => null);
    if (stored && session === this.#feed.session) this.#showMarkers(stored.markers);
  }

  /** @param {import('../core/types.js').Batch} batch */
  #addBatch(batch) {
    const [feed, { axis, lanes }] = [this.#feed, this.#timeline];
    const { markers } = feed;
    feed.add(batch);
    if (feed.session && !this.#samples.fetch) {
      this.#samples.fetch = samplesFetcher(feed.session, this.#signal);
      queueMicrotask(() => this.#refreshSession());
    }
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
    this.#status.show(batch);
  }

  #showSeries() {
    this.#tiles.setSeries(this.#feed.series);
    this.#timeline.setSeries(this.#feed.series);
    showMissing(this.#missing, this.#feed.messages, this.#device.sources);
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
    if (!session) return curlFor('/now', nowQuery(settings, series));
    return curlFor(`/sessions/${session}/samples`, { series, ...rangeQuery(this.#timeline.axis.view) });
  }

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
    const [catalog, { openPicker }] = await Promise.all([
      get('/counters', { ...target }, this.#signal),
      import('../counters/picker.js'),
    ]);
    openPicker({ title: 'Counters', catalog, choice: counters, apply: (choice) => this.#change({ counters: choice }) });
  }

  async #record() {
    const name = this.#controls.name.value.trim() || undefined;
    if (this.#feed.session) await api('POST', `/sessions/${this.#feed.session}/stop`);
    else await api('POST', '/sessions', { body: { name, ...this.#watch.settings } });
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
