// Redraws only what is in view, and spreads the work so that no frame takes long.

/**
 * @typedef {{ element: Element, draw: () => void, ask?: () => void, measure?: () => unknown }} Drawable
 *   `ask` starts fetching what `draw` will need. `measure` takes its size at once, without waiting to be told.
 */

const FRAME_BUDGET_MS = 10;
const SLOW_FRAME_MS = 80;

/** @type {Map<Element, Drawable>} */
const known = new Map();
/** @type {Set<Drawable>} */
const inView = new Set();
/** @type {Set<Drawable>} In the order they became stale, so that none starves. */
const stale = new Set();
let frame = 0;
let interruptedAt = Infinity;

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const drawable = known.get(target);
      if (!drawable) continue;
      inView[isIntersecting ? 'add' : 'delete'](drawable);
      if (isIntersecting) drawable.ask?.();
    }
    frame ||= requestAnimationFrame(drawStale);
  },
  { rootMargin: '100px' },
);

function drawStale() {
  // Where the browser itself is slow to show a frame, small steps would only take longer.
  const browserMs = performance.now() - interruptedAt;
  const deadline = performance.now() + Math.min(Math.max(browserMs, FRAME_BUDGET_MS), SLOW_FRAME_MS);
  interruptedAt = Infinity;
  frame = 0;
  for (const drawable of [...stale].filter((candidate) => inView.has(candidate))) {
    if (performance.now() > deadline) {
      interruptedAt = performance.now();
      frame ||= requestAnimationFrame(drawStale);
      break;
    }
    stale.delete(drawable);
    drawable.draw();
  }
}

/**
 * @param {Drawable} drawable
 * @param {AbortSignal} signal
 * @returns {() => void} Asks for a redraw.
 */
export function schedule(drawable, signal) {
  known.set(drawable.element, drawable);
  stale.add(drawable);
  observer.observe(drawable.element);
  signal.addEventListener('abort', () => {
    observer.unobserve(drawable.element);
    known.delete(drawable.element);
    inView.delete(drawable);
    stale.delete(drawable);
  });
  return () => {
    if (signal.aborted) return;
    stale.add(drawable);
    if (inView.has(drawable)) frame ||= requestAnimationFrame(drawStale);
  };
}

/** Draws everything at once, in view or not. */
export function drawAll() {
  for (const { measure } of known.values()) measure?.();
  for (const { draw } of known.values()) draw();
}
