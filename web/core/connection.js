// Whether the server answers and accepts the token. Every request reports here, and every page reads it here.

/** @typedef {'up' | 'lost' | 'unauthorized'} Connection */

/** @type {Connection} */
let state = 'up';
const changes = new EventTarget();

export const connection = () => state;

/** @param {Connection} next */
export function setConnection(next) {
  if (next === state) return;
  state = next;
  changes.dispatchEvent(new Event('change'));
}

/** @type {(listener: () => unknown, signal?: AbortSignal) => void} */
export const onConnectionChange = (listener, signal) => changes.addEventListener('change', listener, { signal });

/** @type {(listener: () => unknown, signal?: AbortSignal) => void} */
export const onReconnection = (listener, signal) => onConnectionChange(() => state === 'up' && listener(), signal);
