import { scaleFor, withSuffix } from '../core/format.js';
import { roundStep } from './axis.js';

/**
 * A value axis of two round steps. It starts at 0, but for temperatures, where 0 means nothing.
 * @param {number} low The least value to show; Infinity when there is none.
 * @param {number} high
 * @param {string} unit
 */
export function valueScale(low, high, unit) {
  if (!(low <= high)) [low, high] = [0, 0];
  if (unit === '%' && low >= 0 && high > 50 && high <= 102) return { min: 0, max: 100, step: 50 };
  const bottom = unit === '°C' ? low : Math.min(0, low);
  const half = Math.max((Math.max(high, 0) - bottom) / 2, unit === '°C' ? 5 : 0) || 0.5;
  const power = 10 ** Math.floor(Math.log10(half));
  const step =
    bottom === 0 ? power * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((n) => n * power >= half) ?? 10) : roundStep(half);
  const min = Math.floor(bottom / step) * step;
  return { min, max: min + step * Math.max(2, Math.ceil((high - min) / step - 1e-9)), step };
}

/**
 * The scale with its labels, which share one prefix. Of a long unit only the prefix fits.
 * @param {number} low
 * @param {number} high
 * @param {string} unit
 */
export function valueAxis(low, high, unit) {
  const { min, max, step } = valueScale(low, high, unit);
  const { factor, suffix } = scaleFor(Math.max(max, -min), unit);
  const short = suffix.length > 5 ? (suffix.match(/^[kMGTP](?= )/)?.[0] ?? '') : suffix;
  const ticks = Array.from({ length: low <= high ? Math.round((max - min) / step) + 1 : 0 }, (_, index) => {
    const value = min + index * step;
    return { value, label: value === 0 ? '0' : withSuffix(String(Number((value / factor).toPrecision(3))), short) };
  });
  return { min, max, ticks };
}
