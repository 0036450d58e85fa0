// The keys that move the time axis, as in Perfetto.
import { isShortcut, onKeys } from '../ui/keys.js';
import { clamp, toMicrosecond } from './axis.js';

/** A tap counts as holding the key for this long. */
const TAP_MS = 120;
const ARROW_STEP = 0.02;

/**
 * @param {import('./axis.js').TimeAxis} axis
 * @param {AbortSignal} signal
 */
export function navigateByKeys(axis, signal) {
  glideWhileHeld(axis, signal);
  let anchor = 0;

  /** @type {(event: KeyboardEvent, direction: number) => void} */
  function step(event, direction) {
    const start = axis.cursor ?? toMicrosecond(axis.timeAt(0.5));
    const t = toMicrosecond(axis.timeAt(clamp(axis.shareOf(start) + direction * ARROW_STEP, 0, 1)));
    if (start !== axis.selection?.from && start !== axis.selection?.to) anchor = start;
    if (Number.isFinite(axis.followMs)) axis.setView(axis.view);
    axis.setCursor(t);
    if (event.shiftKey) axis.select({ from: anchor, to: t });
  }

  onKeys(
    {
      0: () => axis.follow(Infinity),
      f: () => axis.selection && axis.setView(axis.selection),
      escape: () => (axis.selection ? axis.select(null) : axis.setCursor(null)),
      arrowleft: (event) => step(event, -1),
      arrowright: (event) => step(event, 1),
    },
    signal,
  );
}

/**
 * W, A, S and D go by their place on the keyboard, whatever its layout.
 * @param {import('./axis.js').TimeAxis} axis
 * @param {AbortSignal} signal
 */
function glideWhileHeld(axis, signal) {
  /** @type {Record<string, (ms: number) => void>} */
  const moves = {
    KeyW: (ms) => axis.zoom(2 ** (-ms / 300), axis.cursor),
    KeyS: (ms) => axis.zoom(2 ** (ms / 300), axis.cursor),
    KeyA: (ms) => axis.pan(-ms / 1000),
    KeyD: (ms) => axis.pan(ms / 1000),
  };
  /** @type {Map<string, number>} For each key that is down, the time up to which it has had its effect. */
  const held = new Map();
  let frame = 0;

  function glide(/** @type {number} */ now) {
    for (const [code, since] of held) {
      if (now <= since) continue;
      moves[code](Math.min(now - since, TAP_MS));
      held.set(code, now);
    }
    frame = held.size > 0 && !signal.aborted ? requestAnimationFrame(glide) : 0;
  }

  function press(/** @type {KeyboardEvent} */ event) {
    if (!Object.hasOwn(moves, event.code) || !isShortcut(event) || held.has(event.code)) return;
    moves[event.code](TAP_MS);
    held.set(event.code, performance.now() + TAP_MS);
    frame ||= requestAnimationFrame(glide);
  }

  addEventListener('keydown', press, { signal });
  addEventListener('keyup', (event) => held.delete(event.code), { signal });
  addEventListener('blur', () => held.clear(), { signal });
}
