// Where spans and kernels go: a lane for each thread's spans, with a row for each depth, and one for kernels.

/**
 * @typedef {import('../core/types.js').TimedEvent | import('../core/types.js').RecordSummary} Bar
 * @typedef {{ label: string, isThread: boolean, events: Bar[] }} LaneRow Only a lane's first row has a label.
 */

const DEEPEST = 11;
const MOST_ACROSS_CHARTS = 150;

/**
 * @param {Bar[]} events
 * @param {import('../core/types.js').Thread[]} [threads]
 * @returns {LaneRow[]}
 */
export function laneRows(events, threads = []) {
  /** @type {Map<number, Bar[][]>} */
  const lanes = new Map();
  for (const event of events) {
    if (event.kind === 'marker') continue;
    const key = event.kind === 'kernel' ? Infinity : (event.thread ?? 0);
    const lane = lanes.get(key) ?? [];
    lanes.set(key, lane);
    (lane[Math.min(event.depth ?? 0, DEEPEST)] ??= []).push(event);
  }
  const names = new Map(threads.map(({ tid, name }) => [tid, name]));
  const threadLabel = (/** @type {number} */ tid) => (tid ? `${names.get(tid) || 'tid'} ${tid}` : 'spans');
  return [...lanes]
    .sort(([a], [b]) => a - b)
    .flatMap(([key, lane]) =>
      Array.from(lane, (row, depth) => ({
        label: depth > 0 ? '' : key === Infinity ? 'kernels' : threadLabel(key),
        isThread: depth === 0 && key !== Infinity,
        events: row ?? [],
      })),
    );
}

/**
 * The same name always gets the same colour.
 * @param {string} name
 */
export const colorIndexOf = (name) => [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0);

/**
 * The outermost spans of the thread that spends most time in spans, or else the kernels; none if too many to tell apart.
 * @param {LaneRow[]} rows
 */
export function outermostSpans(rows) {
  const timeIn = (/** @type {LaneRow} */ { events }) => events.reduce((sum, { start, end }) => sum + end - start, 0);
  const threads = rows.filter(({ isThread }) => isThread).sort((a, b) => timeIn(b) - timeIn(a));
  const events = (threads[0] ?? rows[0])?.events ?? [];
  return events.length > MOST_ACROSS_CHARTS || events.some((bar) => 'count' in bar)
    ? []
    : events.map(({ name, start, end }) => ({ from: start, to: end, title: name ?? '' }));
}

/**
 * What stands in for records that are no longer kept: a summary for each row and second.
 * @param {import('../core/types.js').TimedEvent[]} events
 */
export function summarise(events) {
  /** @type {Map<string, import('../core/types.js').RecordSummary>} */
  const summaries = new Map();
  for (const { kind, thread, depth, start, end } of events) {
    const key = [kind, thread, depth, Math.floor(start / 1000)].join();
    const sum = summaries.get(key) ?? { kind, thread, depth, start, end, count: 0, total_ms: 0 };
    const span = { start: Math.min(start, sum.start), end: Math.max(end, sum.end) };
    summaries.set(key, { ...sum, ...span, count: sum.count + 1, total_ms: sum.total_ms + end - start });
  }
  return [...summaries.values()];
}
