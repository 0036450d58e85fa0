// Doing work for the newest state only.

/**
 * Gives a function that runs `work`, one at a time: calls made meanwhile come to one more run.
 * @param {() => Promise<unknown>} work Must not throw.
 */
export function oneAtATime(work) {
  let [running, again] = [false, false];
  return async function run() {
    again = running;
    if (running) return;
    running = true;
    await work();
    running = false;
    if (again) run();
  };
}

/**
 * Gives a function that runs `work` once calls to it have paused for `ms`.
 * @param {() => unknown} work
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export function onceSettled(work, ms, signal) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || work(), ms);
  };
}

/**
 * Gives a function that runs `work` unless that would keep the device busy with it for over a tenth of the time.
 * @param {() => Promise<unknown>} work Must not throw.
 */
export function sparingly(work) {
  let notBefore = 0;
  return async () => {
    const start = performance.now();
    if (start < notBefore) return;
    notBefore = Infinity;
    await work();
    notBefore = start + 10 * (performance.now() - start);
  };
}

/**
 * Runs `work` every `ms` until the signal aborts.
 * @param {() => unknown} work
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export function every(work, ms, signal) {
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : work()), ms);
}
