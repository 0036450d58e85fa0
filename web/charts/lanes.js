// Where spans and kernels go: a lane for each thread's spans, with a row for each depth, and one for kernels.

/** @typedef {import('../core/types.js').TimedEvent} TimedEvent */
/** @typedef {{ label: string, events: TimedEvent[] }} LaneRow Only a lane's first row has a label. */

const DEEPEST = 11;
const MOST_ACROSS_CHARTS = 150;

/**
 * @param {TimedEvent[]} events
 * @returns {LaneRow[]}
 */
export function laneRows(events) {
  /** @type {Map<number, TimedEvent[][]>} */
  const lanes = new Map();
  for (const event of events) {
    if (event.kind === 'marker') continue;
    const key = event.kind === 'kernel' ? Infinity : (event.thread ?? 0);
    const lane = lanes.get(key) ?? [];
    lanes.set(key, lane);
    (lane[Math.min(event.depth ?? 0, DEEPEST)] ??= []).push(event);
  }
  return [...lanes]
    .sort(([a], [b]) => a - b)
    .flatMap(([key, lane]) =>
      Array.from(lane, (row, depth) => ({
        label: depth > 0 ? '' : key === Infinity ? 'kernels' : `tid ${key}`,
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
  const threads = rows.filter(({ label }) => label.startsWith('tid')).sort((a, b) => timeIn(b) - timeIn(a));
  const events = (threads[0] ?? rows[0])?.events ?? [];
  return events.length > MOST_ACROSS_CHARTS
    ? []
    : events.map(({ name, start, end }) => ({ from: start, to: end, title: name }));
}
