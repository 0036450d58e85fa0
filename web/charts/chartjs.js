// Chart.js, which index.html loads as a plain script along with its zoom plugin.
/** @import {} from 'chartjs-plugin-zoom' */

export const Chart = /** @type {typeof import('chart.js').Chart} */ (Reflect.get(globalThis, 'Chart'));

// The pages draw these themselves, and each plugin costs time in every redraw.
Chart.unregister(...['legend', 'tooltip', 'colors', 'filler', 'decimation', 'title', 'subtitle'].map((id) => ({ id })));
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;

export const FONT = `11px ${Chart.defaults.font.family}`;
