// Asking the server about a stored session.
import { api, ApiError, get } from './api.js';
import { itemsFor } from './formulas.js';

/** @typedef {import('./types.js').Range} Range */

/** @param {Range | null} range Rounded to the nanosecond. */
export const rangeQuery = (range) => range && { from: Number(range.from.toFixed(6)), to: Number(range.to.toFixed(6)) };

/**
 * @param {number} id
 * @param {Range | null} range
 * @param {number | null} targetFps
 * @param {AbortSignal} signal
 * @returns {Promise<import('./types.js').Diagnosis>}
 */
export const fetchDiagnosis = (id, range, targetFps, signal) =>
  get(
    `/sessions/${id}/diagnosis`,
    { ...rangeQuery(range), thresholds: targetFps && `target_fps=${targetFps}` },
    signal,
  );

/**
 * @param {number} id
 * @param {Range | null} range
 * @param {AbortSignal} signal
 * @param {string[]} [series]
 * @returns {Promise<import('./types.js').Summary>}
 */
export const fetchSummary = (id, range, signal, series) =>
  get(`/sessions/${id}/summary`, { ...rangeQuery(range), series }, signal);

/**
 * @param {number} id
 * @param {AbortSignal} signal
 * @param {() => string[]} [formulas] Those that the session has not stored.
 * @returns {import('../timeline/samples.js').Fetch}
 */
export const samplesFetcher = (id, signal, formulas) => async (names, range, points) => {
  const series = itemsFor(names, formulas?.() ?? []);
  return (await get(`/sessions/${id}/samples`, { series, ...rangeQuery(range), points }, signal)).series;
};

/**
 * The names of a session's spans and kernels. A constant is the cheapest series to ask for with them.
 * @param {number} id
 * @param {AbortSignal} signal
 */
export const fetchSpanNames = async (id, signal) => [
  ...new Set((await fetchSummary(id, null, signal, ['one=1'])).spans.map(({ name }) => name)),
];

/** @param {string} path What is gone already counts as deleted. */
export const remove = (path) =>
  api('DELETE', path).catch((error) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  });

/**
 * @param {number} id
 * @param {import('./types.js').Marker} marker
 * @param {string | null} text Null deletes it.
 */
export function changeMarker(id, marker, text) {
  const path = `/sessions/${id}/markers/${marker.id}`;
  return text === null ? remove(path) : api('PATCH', path, { body: { text } });
}
