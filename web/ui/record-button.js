// The button that starts and stops a recording. One press never does both.
import { api } from '../core/api.js';
import { button, setText } from './dom.js';

/** A press this soon after the last was meant for the button as it was then. */
const DOUBLE_PRESS_MS = 500;

export class RecordButton {
  element = button('Record', ({ detail }) => detail < 2 && this.press(), { class: 'primary record', title: 'R' });
  /** @type {number | null} */
  #session = null;
  #options;

  /**
   * @param {object} options
   * @param {() => object} options.body What to record.
   * @param {(error: unknown) => void} options.onError
   */
  constructor(options) {
    this.#options = options;
  }

  /** @param {number | null} session The one being recorded, as the server's feed says. */
  show(session) {
    this.#session = session;
    setText(this.element, session === null ? 'Record' : 'Stop');
    this.element.className = session === null ? 'primary record' : 'danger stop';
  }

  async press() {
    if (this.element.ariaDisabled) return;
    const { body, onError } = this.#options;
    this.element.ariaDisabled = 'true';
    const path = this.#session === null ? '/sessions' : `/sessions/${this.#session}/stop`;
    await api('POST', path, { body: this.#session === null ? body() : undefined }).catch(onError);
    await new Promise((resolve) => setTimeout(resolve, DOUBLE_PRESS_MS));
    this.element.ariaDisabled = null;
  }
}
