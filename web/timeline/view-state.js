// The view and the selection as parameters of the URL.
import { lengthOf } from '../charts/axis.js';

/** @typedef {import('../charts/axis.js').TimeAxis} TimeAxis */

/**
 * Rounded to the microsecond, or coarser where that makes no visible difference.
 * @param {import('../core/types.js').Range | null} range
 */
function rangeText(range) {
  const decimals = range && lengthOf(range) > 1000 ? 0 : 3;
  return range && [range.from, range.to].map((t) => Number(t.toFixed(decimals))).join();
}

/** @param {string | null} text */
function parseRange(text) {
  const [from, to] = (text ?? '').split(',').map(Number);
  return Number.isFinite(from) && Number.isFinite(to) && from < to ? { from, to } : null;
}

/**
 * @param {TimeAxis} axis
 * @param {number} usualFollowMs
 */
export function viewParams({ view, selection, followMs }, usualFollowMs) {
  const last =
    followMs === null || followMs === usualFollowMs ? null : followMs === Infinity ? 'all' : Math.ceil(followMs);
  return { view: followMs === null ? rangeText(view) : null, last, select: rangeText(selection) };
}

/**
 * @param {TimeAxis} axis
 * @param {URLSearchParams} params
 * @param {number} usualFollowMs
 */
export function applyViewParams(axis, params, usualFollowMs) {
  const view = parseRange(params.get('view'));
  const last = params.get('last') === 'all' ? Infinity : Number(params.get('last'));
  if (view) axis.setView(view);
  else axis.follow(last > 0 ? last : usualFollowMs);
  axis.select(parseRange(params.get('select')));
}
