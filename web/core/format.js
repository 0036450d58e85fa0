// Numbers and times as people read them. Prefixes are decimal throughout.

export const NOT_MEASURED = '–';

/** @typedef {{ factor: number, suffix: string }} Scale A value divided by `factor` is in `suffix`. */

/** @type {Record<string, string>} */
const SYMBOLS = { bytes: 'B', Hz: 'Hz', W: 'W', J: 'J' };
/** @type {Record<string, number>} */
const NANOSECONDS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9 };

/**
 * The unit of a series' values: a count is shown per second, unless it is an amount.
 * @param {{ kind: string, unit: string, per_second?: boolean }} series
 */
export function valueUnit({ kind, unit, per_second: isRate = kind === 'count' }) {
  if (!isRate) return unit;
  return unit === 'J' ? 'W' : `${unit}/s`;
}

/**
 * The prefix that suits a value of this size.
 * @param {number} size
 * @param {string} unit
 * @returns {Scale}
 */
export function scaleFor(size, unit) {
  const [, base = '', per = ''] = unit.match(/^([^/]*)(\/.*)?$/s) ?? [];
  /** @type {(amount: number, least: number, most: number) => number} */
  const thousands = (amount, least, most) =>
    Math.min(most, Math.max(least, Math.floor(Math.log10(Math.abs(amount) * 1.0005) / 3)));
  if (size === 0 || base === '%' || base === '°C') return { factor: 1, suffix: (SYMBOLS[base] ?? base) + per };
  if (Object.hasOwn(NANOSECONDS, base)) {
    const step = thousands(size * NANOSECONDS[base], 0, 3);
    return { factor: 1000 ** step / NANOSECONDS[base], suffix: ['ns', 'µs', 'ms', 's'][step] + per };
  }
  const step = thousands(size, base === 'W' || base === 'J' ? -2 : 0, 5);
  const prefix = ['µ', 'm', '', 'k', 'M', 'G', 'T', 'P'][step + 2];
  const name = Object.hasOwn(SYMBOLS, base) ? prefix + SYMBOLS[base] : `${prefix} ${base}`.trim();
  return { factor: 1000 ** step, suffix: name + per };
}

/**
 * Three significant digits, and whole numbers in full.
 * @param {number} value
 */
export function digits(value) {
  if (Number.isInteger(value) || Math.abs(value) >= 99.95) return value.toFixed(0);
  return Math.abs(value) < 0.001 ? value.toExponential(1) : value.toPrecision(Math.abs(value) < 0.995 ? 2 : 3);
}

/**
 * @param {number | null | undefined} value
 * @param {string} unit
 * @returns {[string, string]} The number and its prefixed unit.
 */
export function valueParts(value, unit) {
  if (value == null || !Number.isFinite(value)) return [NOT_MEASURED, ''];
  const { factor, suffix } = scaleFor(value, unit);
  return [digits(value / factor), suffix];
}

/**
 * @param {string} number
 * @param {string} suffix
 */
export const withSuffix = (number, suffix) => (/^($|%|\/)/.test(suffix) ? number + suffix : `${number} ${suffix}`);

/**
 * As in "1.25 GB/s". For a series' value, `unit` is valueUnit(series); for its total, its own unit.
 * @param {number | null | undefined} value
 * @param {string} unit
 */
export const formatValue = (value, unit) => withSuffix(...valueParts(value, unit));

/**
 * An exact count, with separators.
 * @param {number | null | undefined} count
 */
export const formatCount = (count) => count?.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',') ?? NOT_MEASURED;

/**
 * A place on the time axis, as [H:]M:SS with the decimals needed to tell apart times `stepMs` apart.
 * @param {number} ms
 * @param {number} [stepMs]
 */
export function formatTime(ms, stepMs = 1000) {
  const decimals = Math.min(6, Math.max(0, Math.ceil(3 - Math.log10(stepMs) - 1e-9)));
  const [whole, fraction] = (Math.abs(ms) / 1000).toFixed(decimals).split('.');
  const [hours, minutes, seconds] = [Math.floor(+whole / 3600), Math.floor(+whole / 60) % 60, +whole % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, '0');
  const clock = hours > 0 ? `${hours}:${two(minutes)}:${two(seconds)}` : `${minutes}:${two(seconds)}`;
  return `${ms < 0 ? '−' : ''}${clock}${fraction ? `.${fraction}` : ''}`;
}

/** @param {number | null | undefined} ms */
export function formatDuration(ms) {
  if (ms == null || ms < 59_950) return formatValue(ms, 'ms');
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @type {Intl.DateTimeFormat | undefined} Slow to make, so made once, when first needed. */
let dates;

/** @param {string} iso */
export function formatDate(iso) {
  dates ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return Number.isNaN(Date.parse(iso)) ? NOT_MEASURED : dates.format(new Date(iso));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
