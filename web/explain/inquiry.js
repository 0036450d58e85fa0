// Keeps a session's slow frames, scheduling lanes and profile in step with the time axis and the URL.
import { lengthOf } from '../charts/axis.js';
import { get } from '../core/api.js';
import { onReconnection } from '../core/connection.js';
import { onceSettled, oneAtATime, sparingly } from '../core/latest.js';
import { setParams } from '../core/router.js';
import { fetchSpanNames, rangeQuery } from '../core/stored.js';
import { profileFrom } from '../profile/tree.js';
import { ProfileView } from '../profile/view.js';
import { fill, h } from '../ui/dom.js';
import { backgroundError } from '../ui/notices.js';
import { ScheduleTrack } from './schedule-track.js';
import { SlowList } from './slow.js';

const SETTLE_MS = 60;
const MOST_POINTS = 4000;

/** @param {{ settings: import('../core/types.js').Settings, conditions?: Record<string, string> }} session */
export const hasStacks = ({ settings, conditions }) =>
  Boolean(settings.stacks || settings.explain || conditions?.stack_event);

export class Inquiry {
  #failure = h('div', { class: 'outcome' });
  #params = { span: '', kind: '', thread: '' };
  #isStarted = false;
  #timeline;
  #session;
  #signal;
  #slow;
  #schedule;
  #profile;

  /**
   * @param {import('../timeline/timeline.js').Timeline} timeline
   * @param {{ id: number, settings: import('../core/types.js').Settings }} session One that has stacks.
   * @param {AbortSignal} signal Takes it off the page.
   */
  constructor(timeline, session, signal) {
    const { axis } = (this.#timeline = timeline);
    this.#session = session;
    this.#signal = signal;
    this.#slow = new SlowList(axis, {
      onChoose: (slow) => this.#goTo(slow),
      onSubject: (span) => this.#change({ span }),
      signal,
    });
    this.#schedule = new ScheduleTrack(axis, signal);
    this.#profile = new ProfileView({ onFilter: (filter) => this.#change(filter), canFilterThreads: true, signal });
    /** Stands above the charts. */
    this.element = session.settings.explain ? this.#slow.element : h('div', { hidden: true });
    fill(timeline.inset, this.#slow.detail, this.#failure, this.#schedule.element, this.#profile.element);
    signal.addEventListener('abort', () => fill(timeline.inset));
    const showProfile = onceSettled(this.#showProfile, SETTLE_MS, signal);
    const showSchedule = onceSettled(this.#showSchedule, SETTLE_MS, signal);
    const last = { view: '', selection: '' };
    axis.listen((change) => {
      if ((change !== 'view' && change !== 'selection') || last[change] === JSON.stringify(axis[change])) return;
      last[change] = JSON.stringify(axis[change]);
      if (change === 'selection') this.#profile.expect();
      if (change === 'selection') showProfile();
      // A view that follows a recording is left to refresh().
      else if (!Number.isFinite(axis.followMs)) showSchedule();
    }, signal);
    onReconnection(() => this.showAll(), signal);
  }

  /** @param {URLSearchParams} params */
  applyParams(params) {
    const [span, kind, thread] = ['span', 'kind', 'thread'].map((key) => params.get(key) ?? '');
    const isNewSubject = span !== this.#params.span || !this.#isStarted;
    this.#params = { span, kind, thread };
    this.#isStarted = true;
    if (isNewSubject) this.showAll();
    else this.#showProfile();
  }

  /** @param {Partial<Record<'span' | 'kind' | 'thread', string>>} changes */
  #change(changes) {
    const params = { ...this.#params, ...changes };
    if (params.kind === 'cpu') params.kind = '';
    setParams(params, { push: true });
    this.applyParams(new URLSearchParams(params));
  }

  /** @param {import('./slow.js').Slow} slow Shows the stacks that its cause lies in. */
  #goTo(slow) {
    const { cause, thread, by } = slow;
    const worker = cause === 'blocked' && by?.stack.length ? by : null;
    const kind = !worker && (cause === 'blocked' || cause === 'gpu') ? 'wait' : '';
    this.#timeline.axis.goTo({ from: slow.start, to: slow.end });
    this.#change({ kind, thread: String((worker ?? thread)?.tid ?? '') });
    this.#slow.detail.scrollIntoView({ block: 'nearest' });
  }

  showAll = () => Promise.all([this.#showSlow(), this.#showSchedule(), this.#showProfile()]);

  /** For a session that is still being recorded. */
  refresh() {
    for (const refresh of this.#refreshes) refresh();
  }

  #refreshes = [
    () => this.#showSlow(),
    () => this.#showSchedule(),
    async () => this.#timeline.axis.selection || this.#showProfile(),
  ].map(sparingly);

  /** @type {(route: string, query: import('../core/address.js').Query) => Promise<any>} */
  #get = (route, query) => get(`/sessions/${this.#session.id}/${route}`, query, this.#signal);

  #showSlow = oneAtATime(async () => {
    if (!this.#session.settings.explain) return;
    const { span } = this.#params;
    const before = this.#slow.chosen;
    try {
      this.#slow.show(await this.#get('explanations', { span }));
      if (this.#slow.chosen?.text !== before?.text) this.#showProfile();
    } catch (error) {
      this.#slow.fail(error);
    }
    this.#slow.offerSpans(await fetchSpanNames(this.#session.id, this.#signal).catch(() => []), span);
  });

  /** Fetches a margin too, so that a small move or zoom has something to draw at once. */
  #showSchedule = oneAtATime(async () => {
    if (!this.#session.settings.explain) return;
    const { view } = this.#timeline.axis;
    const range = { from: Math.max(0, view.from - lengthOf(view) / 2), to: view.to + lengthOf(view) / 2 };
    const points = Math.min(
      MOST_POINTS,
      Math.ceil((Math.max(800, this.#schedule.width) * lengthOf(range)) / lengthOf(view)),
    );
    try {
      this.#schedule.show(await this.#get('schedule', { ...rangeQuery(range), points }));
      fill(this.#failure);
    } catch (error) {
      fill(this.#failure, backgroundError(error));
    }
  });

  #showProfile = oneAtATime(async () => {
    const { selection } = this.#timeline.axis;
    const { span, kind, thread } = this.#params;
    const { chosen } = this.#slow;
    const noun = span ? 'span' : 'frame';
    /** @param {import('../core/types.js').Range | null} range */
    const profileOf = (range) => this.#get('profile', { ...rangeQuery(range), kind, thread }).then(profileFrom);
    this.#schedule.putFirst([chosen?.thread?.tid, chosen?.by?.tid]);
    try {
      const [profile, usual] = await Promise.all([
        profileOf(selection),
        chosen?.usual ? profileOf({ from: chosen.usual.start, to: chosen.usual.end }) : undefined,
      ]);
      const range = chosen ? `this ${noun}` : selection ? 'the selection' : 'the whole session';
      this.#profile.show(range, { kind, thread }, profile, usual && { tree: usual.tree, label: `A usual ${noun}` });
    } catch (error) {
      this.#profile.fail(error);
    }
  });
}
