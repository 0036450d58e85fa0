// Asking the server about a stored session.
import { get } from './api.js';

/** @typedef {import('./types.js').Range} Range */

/** @param {Range | null} range Rounded to the microsecond. */
export const rangeQuery = (range) => range && { from: Number(range.from.toFixed(3)), to: Number(range.to.toFixed(3)) };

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
 * @returns {(series: string[], range: Range, points: number) => Promise<import('./types.js').StoredColumns[]>}
 */
export const samplesFetcher = (id, signal) => async (series, range, points) =>
  (await get(`/sessions/${id}/samples`, { series, ...rangeQuery(range), points }, signal)).series;
