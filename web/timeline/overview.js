// A strip of everything there is, with a window on what is in view. Drag the window, or drag out a new one.
import { clamp, lengthOf } from '../charts/axis.js';
import { schedule } from '../charts/scheduler.js';
import { Sparkline } from '../charts/sparkline.js';
import { h } from '../ui/dom.js';

const POINTS = 400;

/**
 * @param {import('../charts/axis.js').TimeAxis} axis
 * @param {(range: import('../core/types.js').Range, points: number) => import('../core/types.js').Columns} columns
 * @param {AbortSignal} signal
 */
export function overviewStrip(axis, columns, signal) {
  const shape = new Sparkline();
  const frame = h('div', { class: 'window' });
  const element = h('div', { class: 'overview', title: 'Drag to choose what is in view' }, shape.element, frame);
  const percent = (/** @type {number} */ t) => (100 * (t - axis.extent.from)) / lengthOf(axis.extent);
  const redraw = schedule(
    { element, draw: () => shape.show(columns(axis.extent, POINTS), axis.extent, POINTS) },
    signal,
  );
  axis.listen((change) => {
    if (change === 'view') frame.style.inset = `0 ${100 - percent(axis.view.to)}% 0 ${percent(axis.view.from)}%`;
  }, signal);

  function timeOf(/** @type {PointerEvent} */ { clientX }) {
    const { left, width } = element.getBoundingClientRect();
    return axis.extent.from + clamp((clientX - left) / width, 0, 1) * lengthOf(axis.extent);
  }

  element.onpointerdown = (down) => {
    const [start, { view }] = [timeOf(down), axis];
    const movesWindow = down.target === frame && lengthOf(view) < lengthOf(axis.extent) * 0.99;
    const shift = (/** @type {number} */ ms) => axis.setView({ from: view.from + ms, to: view.to + ms });
    element.setPointerCapture(down.pointerId);
    if (down.target !== frame) shift(start - (view.from + view.to) / 2);
    element.onpointermove = (move) => {
      const t = timeOf(move);
      if (movesWindow) shift(t - start);
      else if (Math.abs(move.clientX - down.clientX) > 4)
        axis.setView({ from: Math.min(start, t), to: Math.max(start, t) });
    };
  };
  element.onlostpointercapture = () => (element.onpointermove = null);
  return { element, redraw };
}
