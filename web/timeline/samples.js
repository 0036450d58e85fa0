// The points that the charts draw: those that came live, and pieces of a stored session, which are fetched as
// charts ask for them. So only what is in view is ever fetched, and only as finely as it is drawn.
import { clamp, lengthOf, roundStep } from '../charts/axis.js';
import { append, noColumns, overlay, slice, thin } from '../charts/columns.js';
import { isRefusal } from '../core/api.js';

/**
 * @typedef {import('../core/types.js').Columns} Columns
 * @typedef {import('../core/types.js').StoredColumns} StoredColumns
 * @typedef {import('../core/types.js').Range} Range
 * @typedef {Range & { step: number }} Need
 * @typedef {(names: string[], range: Range, points: number) => Promise<StoredColumns[]>} Fetch
 */

/** Past this many live points, all but the newest are merged, so that memory stays flat. */
const MOST_LIVE_POINTS = 5000;
const EXACT_LIVE_POINTS = 3000;
const MERGED_LIVE_POINTS = 1000;
const PIECES_KEPT = 4;
const NAMES_PER_REQUEST = 48;
const RETRY_MS = 700;

/** @type {(piece: Need, need: Need) => boolean} */
const serves = (piece, need) => piece.from <= need.from && piece.to >= need.to && piece.step <= need.step * 1.5;

export class Samples {
  /** @type {Fetch | null} Null while nothing is stored. */
  fetch = null;
  /** Where the stored session ends; Infinity while it is being recorded. */
  end = Infinity;
  /** Live points are complete from here on, down to `liveStep` ms. */
  liveFrom = Infinity;
  liveStep = 0;
  /** @type {unknown} Why the last fetch failed, if it did. */
  error;
  /** @type {Map<string, Columns>} */
  #live = new Map();
  /** @type {Map<string, (Need & { columns: Columns })[]>} The most recently used first. */
  #pieces = new Map();
  /** @type {Map<string, Need & { names: Set<string> }>} */
  #wanted = new Map();
  /** @type {Map<string, number>} By step. What is asked of these is asked again afterwards, for the view by then. */
  #underway = new Map();
  /** @type {Set<string>} Asking for these again would only be refused again. */
  #refused = new Set();
  #onFetched;

  /** @param {() => void} onFetched Called when it is worth asking again. */
  constructor(onFetched) {
    this.#onFetched = onFetched;
  }

  /** Forgets everything, and whatever is still on its way. */
  clear() {
    this.#live = new Map();
    this.#pieces = new Map();
    this.#wanted.clear();
    this.#refused = new Set();
    this.error = undefined;
  }

  /** @param {string} name Forgets its live points. */
  forget(name) {
    this.#live.delete(name);
  }

  /**
   * @param {string} name
   * @param {Columns} more
   */
  addLive(name, more) {
    let columns = append(this.#live.get(name) ?? noColumns(), more);
    if (columns.t.length > MOST_LIVE_POINTS) {
      const old = slice(columns, 0, -EXACT_LIVE_POINTS);
      const until = old.t[old.t.length - 1];
      columns = append(thin(old, roundStep((until - old.t[0]) / MERGED_LIVE_POINTS)), columns);
      this.liveFrom = Math.max(this.liveFrom, until);
    }
    this.#live.set(name, columns);
  }

  /** @param {string} name */
  live(name) {
    return this.#live.get(name) ?? noColumns();
  }

  /**
   * The best there is for now. Better is fetched if it can be had.
   * @param {string} name
   * @param {Range} view
   * @param {number} points
   */
  columns(name, view, points) {
    const step = lengthOf(view) / points;
    const need = { from: view.from, to: Math.min(view.to, step < this.liveStep ? this.end : this.liveFrom), step };
    if (!this.fetch || need.from >= need.to) return this.live(name);
    const pieces = this.#pieces.get(name) ?? [];
    const fitting = pieces.findIndex((piece) => serves(piece, need));
    if (fitting >= 0) pieces.unshift(...pieces.splice(fitting, 1));
    else this.#want(name, need);
    const used = fitting >= 0 ? [pieces[0]] : [...pieces].sort((a, b) => b.step - a.step);
    return used.reduce(
      (under, piece) => (under.t.length ? overlay(under, piece.columns) : piece.columns),
      this.live(name),
    );
  }

  /**
   * @param {string} name
   * @param {Need} need
   */
  #want(name, need) {
    if (this.#refused.has(name)) return;
    // A chart does not wait for a tile's few points.
    if ((this.#underway.get(name) ?? Infinity) < need.step * 3) return;
    const key = `${need.from} ${need.to} ${need.step}`;
    if (this.#wanted.size === 0) queueMicrotask(() => this.#fetchWanted());
    if (!this.#wanted.has(key)) this.#wanted.set(key, { ...need, names: new Set() });
    this.#wanted.get(key)?.names.add(name);
  }

  async #fetchWanted() {
    const requests = [...this.#wanted.values()].flatMap(({ names, ...need }) =>
      Array.from({ length: Math.ceil(names.size / NAMES_PER_REQUEST) }, (_, index) =>
        this.#fetchPieces([...names].slice(index * NAMES_PER_REQUEST, (index + 1) * NAMES_PER_REQUEST), need),
      ),
    );
    const names = [...this.#wanted.values()].flatMap((wanted) => [...wanted.names]);
    for (const wanted of this.#wanted.values()) for (const name of wanted.names) this.#underway.set(name, wanted.step);
    this.#wanted.clear();
    const results = await Promise.allSettled(requests);
    const failure = results.find((result) => result.status === 'rejected')?.reason;
    if (failure || this.#refused.size === 0) this.error = failure;
    if (results.some((result) => result.status === 'rejected' || !result.value)) {
      this.#onFetched();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    for (const name of names) this.#underway.delete(name);
    this.#onFetched();
  }

  /**
   * Fetches a margin too, so that a small move needs nothing more.
   * @param {string[]} names
   * @param {Need} need
   * @returns {Promise<boolean>} False if a recording has yet to store that far.
   */
  async #fetchPieces(names, need) {
    const margin = lengthOf(need) / 4;
    const range = { from: Math.max(0, need.from - margin), to: Math.min(this.end, need.to + margin) };
    const [pieces, refused] = [this.#pieces, this.#refused];
    const fetching = this.fetch?.(names, range, clamp(Math.ceil(lengthOf(range) / need.step), 2, 5000));
    const answers =
      (await fetching?.catch((error) => {
        if (isRefusal(error)) for (const name of names) refused.add(name);
        throw error;
      })) ?? [];
    const stored = Math.max(range.from, ...answers.map(({ t }) => t.at(-1) ?? 0));
    const to = this.end === Infinity ? stored : range.to;
    for (const columns of answers) {
      const piece = { from: range.from, to, step: need.step, columns: withEdges(columns) };
      pieces.set(columns.name, [piece, ...(pieces.get(columns.name) ?? [])].slice(0, PIECES_KEPT));
    }
    return to >= need.to;
  }
}

/**
 * Adds a point for where the first one begins, and the sample that reaches past the end, so that a line is drawn
 * right up to its edges.
 * @param {StoredColumns} answer
 */
function withEdges({ start, after, t, value, min, max }) {
  const columns = { t, value, min, max };
  if (after) append(columns, { t: [after.t], value: [after.value], min: [after.value], max: [after.value] });
  return start == null || columns.t.length === 0 ? columns : append({ ...slice(columns, 0, 1), t: [start] }, columns);
}
