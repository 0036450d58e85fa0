// Two sessions, or two groups of repeated runs, side by side.
import { address, splitList } from '../core/address.js';
import { curlFor, get } from '../core/api.js';
import { setParams } from '../core/router.js';
import { samplesFetcher } from '../core/stored.js';
import { Samples } from '../timeline/samples.js';
import { button, fill, h } from '../ui/dom.js';
import { download } from '../ui/download.js';
import { icon } from '../ui/icons.js';
import { withMenu } from '../ui/menu.js';
import { copy, errorNotice, toastError } from '../ui/notices.js';
import { hasChart } from './charts.js';
import { groupsView, optionsForm, sidesForm } from './choosing.js';
import { itemOf } from './overlay.js';
import { comparisonView, sidesView } from './view.js';

/** @typedef {import('./overlay.js').Comparison} Comparison */

const KEYS = ['base', 'new', 'series', 'per', 'from', 'to', 'scene', 'scenes'];
const FIRST_CHARTS = 4;
const NO_LABELS = { markers: [], spans: [] };

/** @param {URLSearchParams} params The page's one field for rules separates them by semicolons. */
function pathFor(params) {
  const rules = params.getAll('fail_if').flatMap((typed) => typed.split(';').filter((rule) => rule.trim()));
  const path = address('/compare', Object.fromEntries(KEYS.map((key) => [key, params.get(key)])));
  return path + rules.map((rule) => `&fail_if=${encodeURIComponent(rule.trim())}`).join('');
}

/**
 * @param {number} id
 * @param {AbortSignal} signal
 */
async function labelsOf(id, signal) {
  /** @type {[import('../core/types.js').Session, { events: import('../core/types.js').TimedEvent[] }]} */
  const [{ markers }, { events }] = await Promise.all([
    get(`/sessions/${id}`, {}, signal),
    get(`/sessions/${id}/events`, { points: 500 }, signal),
  ]);
  const spans = events.filter(({ kind }) => kind !== 'marker').map(({ name }) => name);
  return { markers: [...new Set(markers.map(({ text }) => text))], spans: [...new Set(spans)].slice(0, 50) };
}

/** @param {string} path */
const shareMenu = (path) =>
  withMenu(button([icon('download'), 'Share']), () => [
    { label: 'Download the report (HTML)', run: () => download(`${path}&format=html`, {}) },
    { label: 'Copy the link', run: () => copy(location.href) },
    { label: 'Copy as curl', run: () => copy(curlFor(path)) },
  ]);

/**
 * @param {Comparison} comparison
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
function resultView(comparison, params, signal) {
  const items = new Map(comparison.series.map((change) => [change.name, itemOf(change)]));
  const first = comparison.series.filter(hasChart).slice(0, FIRST_CHARTS);
  return comparisonView(comparison, {
    charted: params.has('charts') ? splitList(params.get('charts')) : first.map(({ name }) => name),
    onCharted: (names) => setParams({ charts: names.length > 0 ? names : 'none' }),
    samplesOf(side, place, redraw) {
      const { id, to } = comparison[side].sessions[place];
      const samples = new Samples(redraw);
      samples.end = samples.liveFrom = to;
      samples.fetch = (names, range, points) =>
        samplesFetcher(id, signal)(
          names.map((name) => items.get(name) ?? name),
          range,
          points,
        ).catch((error) => {
          toastError(error);
          samples.fetch = null;
          return [];
        });
      return samples;
    },
    signal,
  });
}

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, signal }) {
  const { sessions } = await get('/sessions', {}, signal);
  const top = h('div', { class: 'row compare-top' }, h('h1', {}, 'Compare'), sidesForm(params, sessions));
  if (sessions.length === 0) {
    const advice = h('p', {}, 'Record two sessions on the ', h('a', { href: '#/' }, 'Live page'), ', or import some.');
    return fill(root, h('div', { class: 'empty' }, h('h1', {}, 'Nothing to compare yet'), advice));
  }
  if (!params.get('base') || !params.get('new')) return fill(root, top, groupsView(params, sessions));

  fill(root, top, h('p', { class: 'muted', role: 'status' }, 'Comparing…'));
  try {
    /** @type {Comparison} */
    const comparison = await get(pathFor(params), {}, signal);
    const labels = await labelsOf(comparison.base.sessions[0].id, signal);
    top.append(shareMenu(pathFor(params)));
    const sides = sidesView(comparison, (id) => `#/sessions/${id}`);
    fill(root, top, optionsForm(params, labels), sides, resultView(comparison, params, signal));
  } catch (error) {
    fill(root, top, optionsForm(params, NO_LABELS), errorNotice(error), groupsView(params, sessions));
  }
}
