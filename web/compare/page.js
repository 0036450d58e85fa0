// Two sessions, or two groups of repeated runs, side by side.
import { address, listParam, parseHash } from '../core/address.js';
import { curlFor, get } from '../core/api.js';
import { onReconnection } from '../core/connection.js';
import { setParams } from '../core/router.js';
import { fetchSpanNames, samplesFetcher } from '../core/stored.js';
import { Samples } from '../timeline/samples.js';
import { button, fill, h, keep } from '../ui/dom.js';
import { download } from '../ui/download.js';
import { icon } from '../ui/icons.js';
import { withMenu } from '../ui/menu.js';
import { backgroundError, copy, errorNotice } from '../ui/notices.js';
import { hasChart } from './charts.js';
import { Chooser } from './chooser.js';
import { differentialFlame } from './flame.js';
import { CompareForm } from './form.js';
import { formulasOf, SIDES } from './overlay.js';
import { pathFor, questionFrom } from './question.js';
import { comparisonView, sidesView } from './view.js';

/** @typedef {import('./overlay.js').Comparison} Comparison */

const FIRST_CHARTS = 4;
const MOST_SPANS = 50;

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, signal }) {
  const { sessions } = await get('/sessions', {}, signal);
  if (sessions.length === 0) {
    const advice = h('p', {}, 'Record two sessions on the ', h('a', { href: '#/' }, 'Live page'), ', or import some.');
    return fill(root, h('div', { class: 'empty' }, h('h1', {}, 'Nothing to compare yet'), advice));
  }
  const page = new ComparePage(sessions, signal);
  fill(root, page.content);
  page.applyParams(params);
  return (changed) => page.applyParams(changed);
}

class ComparePage {
  #result = h('div', { class: 'stack result' });
  #choosing = h('div');
  #share = withMenu(button([icon('download'), 'Share']), () => this.#shareActions());
  /** The request whose answer is shown, or awaited. */
  #path = '';
  #asking = new AbortController();
  /** @type {string[] | null} */
  #charted = null;
  #form;
  #chooser;
  #signal;

  /**
   * @param {import('../core/types.js').SessionRow[]} sessions
   * @param {AbortSignal} signal
   */
  constructor(sessions, signal) {
    this.#signal = signal;
    this.#form = new CompareForm(sessions, this.#share, (isSubmitted) => this.#takeForm(isSubmitted));
    this.#chooser = new Chooser(sessions, (changes) => {
      this.#form.question = { ...this.#form.question, ...changes };
      this.#takeForm(false);
    });
    signal.addEventListener('abort', () => this.#asking.abort());
    onReconnection(() => this.#result.querySelector(':scope > [role=alert]') && this.#takeForm(true), signal);
    this.content = [this.#form.element, this.#result, this.#choosing];
  }

  /** @param {URLSearchParams} params */
  applyParams(params) {
    this.#form.question = questionFrom(params);
    setParams(this.#form.question);
    this.#ask();
  }

  /** @param {boolean} isSubmitted Asks again even if nothing has changed, since a name may have gained runs. */
  #takeForm(isSubmitted) {
    const { question } = this.#form;
    if (this.#signal.aborted) return;
    if (pathFor(question) === this.#path && (!isSubmitted || this.#result.ariaBusy)) return;
    setParams(question, { push: true });
    this.#ask();
  }

  async #ask() {
    const { question } = this.#form;
    const isComplete = Boolean(question.base && question.new);
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    this.#path = pathFor(question);
    this.#charted = null;
    this.#chooser.showChosen(question);
    keep(this.#choosing, isComplete ? [] : [this.#chooser.element]);
    this.#share.hidden = !isComplete;
    this.#result.ariaBusy = isComplete ? 'true' : null;
    fill(this.#result, isComplete && h('p', { class: 'muted', role: 'status' }, 'Comparing…'));
    if (!isComplete) return;
    /** @type {Comparison | undefined} */
    let comparison;
    try {
      comparison = await get(this.#path, {}, signal);
      if (comparison) this.#show(comparison, signal);
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#result, errorNotice(error));
      keep(this.#choosing, [this.#chooser.element]);
    }
    this.#result.ariaBusy = null;
    // With no labels the lists stay as they were.
    await this.#offerLabels(question, comparison, signal).catch(() => {});
  }

  /**
   * @param {import('./question.js').Question} question
   * @param {Comparison | undefined} comparison None if it was refused, which is when the lists are needed most.
   * @param {AbortSignal} signal
   */
  async #offerLabels(question, comparison, signal) {
    /** @type {Comparison} */
    const sides = comparison ?? (await get('/compare', { base: question.base, new: question.new }, signal));
    const ids = SIDES.map((side) => sides[side].sessions[0].id);
    /** @type {[string[], ...import('../core/types.js').Session[]]} */
    const [spans, ...sessions] = await Promise.all([
      fetchSpanNames(ids[0], signal),
      ...ids.map((id) => get(`/sessions/${id}`, {}, signal)),
    ]);
    this.#form.setLabels({
      markers: [...new Set(sessions.flatMap(({ markers }) => markers.map(({ text }) => text)))],
      spans: spans.slice(0, MOST_SPANS),
    });
  }

  /**
   * @param {Comparison} comparison
   * @param {AbortSignal} signal
   */
  #show(comparison, signal) {
    const failure = h('div', { class: 'outcome' });
    const { params } = parseHash(location.hash);
    const first = comparison.series.filter(hasChart).slice(0, FIRST_CHARTS);
    this.#charted = params.has('charts') ? listParam(params, 'charts') : first.map(({ name }) => name);
    const view = comparisonView(comparison, {
      charted: this.#charted,
      onCharted: (names) => setParams({ charts: (this.#charted = names.length > 0 ? names : ['none']) }),
      samplesOf(side, place, redraw) {
        const { id, to } = comparison[side].sessions[place];
        /** @type {Samples} */
        const samples = new Samples(() => {
          if (samples.error) fill(failure, backgroundError(samples.error));
          redraw();
        });
        samples.end = samples.liveFrom = to;
        samples.fetch = samplesFetcher(id, signal, () => formulasOf(comparison));
        return samples;
      },
      flame: comparison.functions?.length ? differentialFlame(comparison, signal) : undefined,
      signal,
    });
    const sides = sidesView(comparison, (id) => `#/sessions/${id}`);
    fill(this.#result, sides, failure, view);
  }

  #shareActions() {
    const charts = () => this.#charted ?? listParam(parseHash(location.hash).params, 'charts');
    const report = () => this.#path + address('', { format: 'html', charts: charts() }).replace('?', '&');
    return [
      { label: 'Download the report (HTML)', run: () => download(report(), {}) },
      { label: 'Copy the link', run: () => copy(location.href) },
      { label: 'Copy as curl', run: () => copy(curlFor(this.#path)) },
    ];
  }
}
