// The Live page's markers: those stored, those on their way to the store, and those of this page alone.
import { api, isConnectionError } from '../core/api.js';
import { onReconnection } from '../core/connection.js';
import { changeMarker } from '../core/stored.js';
import { toast, toastError } from '../ui/notices.js';

/** @typedef {import('../core/types.js').Marker} Marker */

const MOST_MARKERS = 4000;

/** @type {(a: Marker, b: Marker) => boolean} */
const isSame = (a, b) => Math.abs(a.t - b.t) < 0.01 && a.text === b.text;

export class LiveMarkers {
  /** @type {Marker[]} Those that are stored have an id. */
  all = [];
  /** @type {number | null} */
  #session = null;
  /** @type {{ session: number, marker: Marker }[]} Made while the connection was lost. */
  #unsent = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    // It outlasts the page, so that going to another one loses no marker.
    onReconnection(() =>
      this.#unsent.splice(0).forEach(({ session, marker }) => this.#send(session, marker).catch(toastError)),
    );
    addEventListener('beforeunload', (event) => this.#unsent.length > 0 && event.preventDefault());
  }

  /** @param {number | null} session */
  startAfresh(session) {
    this.#session = session;
    this.#show([]);
  }

  /** @param {Marker[]} markers */
  #show(markers) {
    this.all = markers.slice(-MOST_MARKERS);
    this.#onChange();
  }

  /** @param {Marker[]} markers From the feed, or from the store. */
  receive(markers) {
    const news = markers.filter((marker) => marker.id || !this.all.some((known) => isSame(known, marker)));
    const others = this.all.filter(
      (known) => !news.some((one) => (known.id ? known.id === one.id : isSame(known, one))),
    );
    if (news.length > 0) this.#show([...others, ...news]);
  }

  /** @param {Marker[]} stored All that the session has now: others may have renamed or deleted some. */
  replaceStored(stored) {
    const unstored = this.all.filter(({ id, t }) => !id && !stored.some((one) => Math.abs(one.t - t) < 0.01));
    this.#show([...stored, ...unstored]);
  }

  /** @param {Marker} marker */
  async add(marker) {
    if (this.#session) return this.#send(this.#session, marker);
    this.receive([marker]);
    toast('Marked on this page only: nothing is being recorded');
  }

  /** @type {(session: number, marker: Marker) => Promise<void>} */
  #send = async (session, marker) => {
    const stored = await api('POST', `/sessions/${session}/markers`, { body: marker }).catch((error) => {
      if (!isConnectionError(error)) throw error;
      this.#unsent.push({ session, marker });
      toast('Marked. It is stored when the connection is back: keep this tab open');
      return marker;
    });
    if (session === this.#session) this.receive([stored]);
  };

  /** @type {(marker: Marker, text: string | null) => Promise<void>} Null deletes. */
  change = async (marker, text) => {
    const known = this.all.find((one) => (marker.id ? one.id === marker.id : isSame(one, marker))) ?? marker;
    const changed = text === null ? [] : [{ ...known, text }];
    const isUnsent = this.#unsent.some((one) => one.marker === known);
    if (this.#session && known.id) await changeMarker(this.#session, known, text);
    else if (this.#session && !isUnsent) throw new Error(`“${known.text}” is not stored yet: try again in a moment`);
    this.#unsent = this.#unsent.flatMap((one) =>
      one.marker === known ? changed.map((renamed) => ({ ...one, marker: renamed })) : one,
    );
    this.#show(this.all.flatMap((one) => (one === known || (one.id && one.id === known.id) ? changed : one)));
  };
}
