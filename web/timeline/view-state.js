// The view and the selection as parameters of the URL.

/** @typedef {import('../charts/axis.js').TimeAxis} TimeAxis */

/**
 * @param {import('../core/types.js').Range | null} range
 * @param {number} decimals
 */
const rangeText = (range, decimals) => range && [range.from, range.to].map((t) => Number(t.toFixed(decimals))).join();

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
  // The selection is as exact as the requests for its figures, so that a link gives the same ones.
  return { view: followMs === null ? rangeText(view, 3) : null, last, select: rangeText(selection, 6) };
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
