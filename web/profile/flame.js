// A flame graph, its root on top. Only boxes wide enough to see are visited, so a redraw costs what it shows.
// d3-flame-graph, which makes elements for every box, took 50 times as long to zoom among 10,000.
import { FONT } from '../charts/chartjs.js';
import { colorIndexOf } from '../charts/lanes.js';
import { fitText } from '../charts/plot.js';
import { schedule } from '../charts/scheduler.js';
import { hideTooltip, showTooltip } from '../charts/tooltip.js';
import { seriesColor } from '../charts/track.js';
import { h } from '../ui/dom.js';
import { color } from '../ui/theme.js';
import { keyOf } from './tree.js';

/**
 * @typedef {import('./tree.js').Call} Call
 * @typedef {{ call: Call, left: number, width: number, parent: Box | null }} Box
 * @typedef {object} Look
 * @property {(call: Call) => boolean} [isMatch] Set while there is a search.
 * @property {(call: Call) => number} [growthOf] From -1 to 1; set when two trees are compared.
 */

const ROW_HEIGHT = 18;
const NARROWEST = 0.5;
/** A canvas has a greatest height. A click on the last row shows what is under it. */
const MOST_ROWS = 400;

export class FlameGraph {
  #canvas = h('canvas', { role: 'img', 'aria-label': 'Flame graph' });
  element = h('div', { class: 'flame', tabindex: 0, role: 'group', 'aria-label': 'Call stacks' }, this.#canvas);
  /** @type {Call | null} */
  #tree = null;
  /** @type {Look} */
  #look = {};
  /** @type {string[]} The way from the root to the call that fills the width. It outlasts a new tree. */
  #zoom = [];
  /** @type {Box[][]} */
  #rows = [];
  #redraw;
  #onZoom;

  /**
   * @param {object} options
   * @param {(call: Call) => import('../ui/dom.js').Child} options.describe
   * @param {() => void} options.onZoom
   * @param {AbortSignal} options.signal
   */
  constructor({ describe, onZoom, signal }) {
    this.#onZoom = onZoom;
    this.#redraw = schedule({ element: this.element, draw: () => this.#draw() }, signal);
    const resizes = new ResizeObserver(this.#redraw);
    resizes.observe(this.element);
    signal.addEventListener('abort', () => resizes.disconnect());
    addEventListener('themechange', this.#redraw, { signal });
    this.#canvas.onpointermove = (event) => {
      const box = this.#boxAt(event);
      if (box) showTooltip(event, box.call.module, describe(box.call));
      else hideTooltip();
    };
    this.#canvas.onpointerleave = hideTooltip;
    signal.addEventListener('abort', hideTooltip);
    this.#canvas.onclick = (event) => {
      const box = this.#boxAt(event);
      if (box) this.zoomTo(wayTo(box));
    };
  }

  /**
   * @param {Call} tree
   * @param {Look} look
   */
  show(tree, look) {
    [this.#tree, this.#look] = [tree, look];
    this.#redraw();
  }

  /** @param {string[]} way */
  zoomTo(way) {
    this.#zoom = way;
    this.#redraw();
    this.#onZoom();
  }

  /** The calls from the root to the one zoomed to, as far as this tree has them. */
  get path() {
    const path = this.#tree ? [this.#tree] : [];
    for (const key of this.#zoom) {
      const next = path.at(-1)?.children.find((child) => keyOf(child) === key);
      if (!next) break;
      path.push(next);
    }
    return path;
  }

  /** @param {MouseEvent} event */
  #boxAt({ offsetX: x, offsetY: y }) {
    return this.#rows[Math.floor(y / ROW_HEIGHT)]?.find(
      ({ left, width }) => left <= x && x < left + Math.max(1, width),
    );
  }

  /** @param {number} fullWidth */
  #layOut(fullWidth) {
    /** @type {Box[]} */
    const way = [];
    for (const call of this.path) way.push({ call, left: 0, width: fullWidth, parent: way.at(-1) ?? null });
    const rows = way.slice(-MOST_ROWS / 2).map((box) => [box]);
    for (let row = rows.at(-1) ?? []; row.length > 0 && rows.length < MOST_ROWS; row.length > 0 && rows.push(row))
      row = row.flatMap(boxesUnder);
    return rows;
  }

  #draw() {
    const width = this.element.clientWidth;
    if (width === 0) return;
    this.#rows = this.#layOut(width);
    const height = this.#rows.length * ROW_HEIGHT;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.#canvas.style, { width: `${width}px`, height: `${height}px` });
    const ctx = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext('2d'));
    ctx.scale(devicePixelRatio, devicePixelRatio);
    ctx.font = FONT;
    this.#rows.forEach((row, depth) => {
      for (const { call, left, width: own } of row) {
        Object.assign(ctx, this.#paintOf(call));
        ctx.fillRect(left, depth * ROW_HEIGHT, own > 3 ? own - 1 : own, ROW_HEIGHT - 1);
        if (own < 24) continue;
        Object.assign(ctx, { fillStyle: color('text'), globalAlpha: 1 });
        ctx.fillText(fitText(ctx, call.name, own - 8), left + 4, depth * ROW_HEIGHT + 13);
      }
    });
  }

  /** @param {Call} call */
  #paintOf(call) {
    const { isMatch, growthOf } = this.#look;
    const plain = { fillStyle: color('muted'), globalAlpha: 0.18 };
    if (isMatch) return isMatch(call) ? { fillStyle: color('marker'), globalAlpha: 0.55 } : plain;
    const growth = growthOf?.(call);
    if (growth)
      return { fillStyle: color(growth > 0 ? 'danger' : 'series-1'), globalAlpha: 0.15 + 0.4 * Math.abs(growth) };
    if (growth === 0 || !call.module) return plain;
    return {
      fillStyle: color(seriesColor(colorIndexOf(call.module))),
      globalAlpha: 0.3 + (colorIndexOf(call.name) % 5) / 20,
    };
  }
}

/** @param {Box} parent */
function boxesUnder(parent) {
  /** @type {Box[]} */
  const boxes = [];
  let { left } = parent;
  for (const call of parent.call.children) {
    const width = (parent.width * call.total) / parent.call.total;
    if (width >= NARROWEST) boxes.push({ call, left, width, parent });
    left += width;
  }
  return boxes;
}

/** @type {(box: Box) => string[]} */
const wayTo = ({ call, parent }) => (parent ? [...wayTo(parent), keyOf(call)] : []);
