// The Live page: the device as it is now, and the recording of it.
import { toMicrosecond } from '../charts/axis.js';
import { parseHash } from '../core/address.js';
import { curlFor, get } from '../core/api.js';
import { deviceFacts, deviceName } from '../core/describe.js';

import { connection } from '../core/connection.js';
import { every, oneAtATime } from '../core/latest.js';
import { setParams } from '../core/router.js';
import { rangeQuery, samplesFetcher } from '../core/stored.js';
import { withItem } from '../counters/choice.js';

import { Examiner } from '../details/examiner.js';
import { hasStacks, Inquiry } from '../explain/inquiry.js';
import { marksOf } from '../timeline/layout.js';
import { showMissing } from '../timeline/missing.js';
import { Samples } from '../timeline/samples.js';
import { Tiles } from '../timeline/tiles.js';
import { Timeline } from '../timeline/timeline.js';
import { fill, h } from '../ui/dom.js';
import { onKeys } from '../ui/keys.js';
import { nextMarkerText, openMarkerEditor, openMarkerForm } from '../ui/markers.js';
import { checkAdvice, leftOutNotice, notice, simulatedBadge, toastError } from '../ui/notices.js';
import { Controls } from './controls.js';
import { LiveFeed } from './feed.js';
import { LiveMarkers } from './markers.js';
import { nowQuery } from './settings.js';
import { liveStatus, savedNotice } from './status.js';
import { foregroundOffer, openTargetPicker } from './target-picker.js';
import { currentValue, unrecordedDetails } from './unrecorded.js';

const FOLLOW_MS = 30_000;
/** The charts fill this much from the left before they start to scroll. */
const FIRST_VIEW_MS = 10_000;
const SESSION_REFRESH_MS = 3000;

export class LiveView {
  #samples = new Samples(() => this.#timeline.redraw());
  #feed = new LiveFeed(this.#samples);
  #tiles = new Tiles();
  #markers = new LiveMarkers(() => this.#timeline.axis.setMarks(marksOf(this.#markers.all)));
  #saved = h('div', { class: 'outcome' });
  #problems = h('div', { class: 'outcome stack' });
  #offer = h('div', { class: 'outcome' });
  #missing = h('div', { class: 'missing', hidden: true });

  /** @type {URLSearchParams | null} Holds a view that can be shown once it is known how far the recording goes. */
  #arrival;
  /** @type {Timeline} */
  #timeline;
  /** @type {Inquiry | null} While a recording has stacks. */
  #inquiry = null;
  #inquiryEnd = new AbortController();
  #slow = h('div', { class: 'outcome' });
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
      settings: () => this.#watch.settings,
      mark: () => openMarkerForm(this.#nextMarker(), (marker) => this.#markers.add(marker)),
      editMarkers: () => openMarkerEditor(axis.marks.markers, this.#markers.change),
      pause: () => this.#pause(),
      pickCounters: () => this.#pickCounters().catch(toastError),
      pickTarget: () => openTargetPicker(this.#watch.settings, (changes) => this.#change(changes)),
    };
    this.#controls = new Controls({ ...actions, change: (changes) => this.#change(changes).catch(toastError) });
    const dropMarker = (/** @type {KeyboardEvent} */ { shiftKey }) =>
      shiftKey ? actions.mark() : this.#markers.add(this.#nextMarker()).catch(toastError);
    const record = () => this.#controls.record.press();
    onKeys({ r: record, p: actions.pause, '/': actions.pickCounters, m: dropMarker }, signal);
    this.#watch = watch;
    this.#controls.show(this.#watch.settings, null);
    axis.setExtent({ from: 0, to: FIRST_VIEW_MS });
    axis.listen((change) => change === 'view' && this.#controls.showPaused(axis.followMs === null), signal);
    this.#timeline.applyParams(params, true);
    watch.listen((news) => this.#receive(news));
    every(() => this.#refreshSession(), SESSION_REFRESH_MS, signal);

    const facts = h('span', { class: 'muted' }, deviceFacts(device).join(' · '));
    const heading = [h('h1', {}, deviceName(device)), simulated && simulatedBadge(), facts];
    const untried = (device.gpus ?? []).map(
      ({ name, notice: words }) => words && notice({ message: `${name}: ${words}` }),
    );
    const trust = h('div', { class: 'trust' }, untried, checkAdvice(Boolean(device.android)));
    const lower = [this.#tiles.element, this.#missing, trust, this.#slow, this.#examiner.element];
    const upper = [this.#controls.element, this.#saved, this.#problems, this.#offer];
    this.content = [h('div', { class: 'row heading' }, heading), ...upper, ...lower];
  }

  /**
   * @param {URLSearchParams} params
   * @param {import('../core/router.js').Arrival} arrival
   */
  applyParams(params, arrival) {
    this.#timeline.applyParams(params, arrival !== 'history');
    this.#inquiry?.applyParams(params);
    this.#controls.show(this.#shownSettings, this.#feed.session);
    this.#watch.applyParams(params, arrival).catch(toastError);
  }

  /** @param {import('./watch.js').News} news */
  #receive(news) {
    if (news.type === 'feed') this.#startFeed(news);
    if (news.type === 'batch') this.#addBatch(news);
    if (news.type === 'error') fill(this.#problems, notice(news.error, 'error'));
    if (news.type === 'left out') fill(this.#problems, news.leftOut.map(leftOutNotice));
    if (news.type === 'connection' && !news.connected) this.#status.showDisconnected();
    if (news.type === 'sessions') this.#refreshSession();
    if (news.type === 'marker' && news.session === this.#feed.session) this.#markers.receive([news]);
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
      lanes.show({ events: [] });
      this.#markers.startAfresh(session);
      this.#startInquiry(session, settings);
      this.#refreshDevice(settings.target);
    }
    if (session) [this.#saved, this.#problems].forEach((element) => fill(element));
    else this.#arrival = null;
    if (before && before !== session) this.#showSaved(before);
    this.#controls.show(settings, session);
    this.#showSeries();
    this.#timeline.redraw();
    if (axis.selection) this.#examiner.showDetails();
  }

  /**
   * @param {number | null} id
   * @param {import('../core/types.js').Settings} settings
   */
  #startInquiry(id, settings) {
    // A thread's id means nothing in another recording.
    if (this.#inquiry) setParams({ thread: null });
    this.#inquiryEnd.abort();
    this.#inquiryEnd = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#inquiryEnd.signal]);
    this.#inquiry = id && hasStacks({ settings }) ? new Inquiry(this.#timeline, { id, settings }, signal) : null;
    this.#inquiry?.applyParams(parseHash(location.hash).params);
    fill(this.#slow, this.#inquiry?.element);
  }

  /** @param {number} id */
  async #showSaved(id) {
    const first = savedNotice(id);
    fill(this.#saved, first);
    const session = await get(`/sessions/${id}`, {}, this.#signal).catch(() => null);
    if (session?.state === 'interrupted') first.replaceWith(savedNotice(id, session));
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
      this.#change({ target: chosen, no_inherit: false }).catch(toastError);
    if (isOpen()) foregroundOffer(apply, this.#signal).then((offer) => fill(this.#offer, isOpen() && offer));
    this.#device = await get('/device', { app, pid, cgroup }, this.#signal).catch(() => this.#device);
    showMissing(this.#missing, this.#feed.messages, this.#device.sources);
  }

  /** Fetches what the feed does not carry: the diagnosis, and markers set by scripts or while the page was away. */
  #refreshSession = oneAtATime(async () => {
    const { session } = this.#feed;
    if (!session || document.hidden || connection() !== 'up') return;
    this.#examiner.showBand();
    this.#inquiry?.refresh();
    const stored = await get(`/sessions/${session}`, {}, this.#signal).catch(() => null);
    if (stored && session === this.#feed.session) this.#markers.replaceStored(stored.markers);
  });

  /** @param {import('../core/types.js').Batch} batch */
  #addBatch(batch) {
    const [feed, { axis, lanes }] = [this.#feed, this.#timeline];
    this.#markers.receive(feed.add(batch));
    if (feed.session && !this.#samples.fetch) {
      this.#samples.fetch = samplesFetcher(feed.session, this.#signal);
      queueMicrotask(() => this.#refreshSession());
    }
    const { from, to } = feed.extent ?? axis.extent;
    axis.setExtent({ from, to: Math.max(to, from + Math.min(FIRST_VIEW_MS, axis.followMs ?? Infinity)) });
    if (this.#arrival) this.#timeline.applyParams(this.#arrival, true);
    this.#arrival = null;
    if (batch.added.length + batch.messages.length > 0) this.#showSeries();
    if (batch.events.length + batch.summaries.length > 0) lanes.show(feed);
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
    const problems = [...this.#problems.children];
    const change = () => this.#watch.change(changes);
    try {
      await (changes.target ? change() : this.#timeline.revealing(change));
      for (const problem of problems) problem.remove();
    } finally {
      // The fields go back to what the charts show, if the change was refused.
      this.#controls.show(this.#shownSettings, this.#feed.session);
    }
  }

  get #shownSettings() {
    return { ...this.#watch.settings, ...this.#feed.settings };
  }

  async #pickCounters() {
    const { counters, target } = this.#watch.settings;
    const [catalog, { openPicker }] = await Promise.all([
      get('/counters', { ...target }, this.#signal),
      import('../counters/picker.js'),
    ]);
    openPicker({ title: 'Counters', catalog, choice: counters, apply: (choice) => this.#change({ counters: choice }) });
  }

  #nextMarker() {
    return { t: toMicrosecond(this.#feed.now), text: nextMarkerText(this.#markers.all) };
  }

  #pause() {
    const { axis } = this.#timeline;
    if (axis.followMs !== null) return axis.setView(axis.view);
    axis.select(null);
    axis.follow(FOLLOW_MS);
  }
}
