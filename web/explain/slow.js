// The slow frames or spans of a session, each with its cause. Nothing here fetches.
import { hasLoss, lossWords } from '../core/describe.js';
import { formatCount, formatDuration, formatTime } from '../core/format.js';
import { button, field, fill, h, keep, offer, setText } from '../ui/dom.js';
import { backgroundError, notice, sentence } from '../ui/notices.js';

/**
 * @typedef {import('../core/types.js').Frame & import('../core/types.js').StateTimes & { usual_ms: number, text: string,
 *   cause: string, thread: import('../core/types.js').Thread | null, function: string | null, stack: string[],
 *   by: { name: string, tid: number | null, function: string | null, stack: string[] } | null, usual: { start: number, end: number } | null }} Slow
 * @typedef {{ text: string, reason: string | null, slow: Slow[], omitted: number,
 *   lost: import('../core/types.js').Loss }} Explanations
 */

const FIRST_LISTED = 200;
const STACK_END = 8;

export class SlowList {
  #headline = h('h2', { class: 'grow' });
  #subject = h('select');
  #subjectField = field('Explain', this.#subject);
  #order = h('select', {}, h('option', { value: 'time' }, 'time'), h('option', { value: 'ms' }, 'length'));
  #orderField = field('By', this.#order);
  #notes = h('div', { class: 'outcome' });
  #list = h('div', { class: 'slow-list' });
  #more = button('Show the rest', () => this.#showList(Infinity), { class: 'quiet more' });
  /** The chosen one's sentence, to stand beside its threads and functions. */
  detail = h('div', { class: 'slow-detail outcome', role: 'status' });
  /** @type {Map<string, { slow: Slow, element: HTMLElement }>} A row stays while a recording adds others. */
  #rows = new Map();
  /** @type {Slow[]} */
  #slow = [];
  #listed = FIRST_LISTED;
  #axis;
  #onChoose;

  /**
   * @param {import('../charts/axis.js').TimeAxis} axis
   * @param {object} options
   * @param {(slow: Slow) => void} options.onChoose
   * @param {(span: string) => void} [options.onSubject] Empty for frames.
   * @param {AbortSignal} options.signal
   */
  constructor(axis, { onChoose, onSubject, signal }) {
    this.#axis = axis;
    this.#onChoose = onChoose;
    this.#subjectField.hidden = this.#orderField.hidden = true;
    this.#subject.onchange = () => onSubject?.(this.#subject.value);
    this.#order.onchange = () => this.#showList(this.#listed);
    axis.listen((change) => change === 'selection' && this.#showChosen(), signal);
    const head = h('div', { class: 'row' }, this.#headline, this.#subjectField, this.#orderField);
    this.element = h(
      'section',
      { class: 'card stack slow', 'aria-label': 'Slow frames' },
      head,
      this.#notes,
      this.#list,
    );
  }

  /** The one that is selected on the time axis. */
  get chosen() {
    const { from = NaN, to = NaN } = this.#axis.selection ?? {};
    return this.#slow.find(({ start, end }) => Math.abs(start - from) + Math.abs(end - to) < 0.002);
  }

  /**
   * @param {string[]} spans
   * @param {string} current
   */
  offerSpans(spans, current) {
    this.#subjectField.hidden = spans.length === 0 && current === '';
    offer(this.#subject, [['', 'frames'], ...spans.map((name) => [name, `spans “${name}”`])], current);
  }

  /** @param {Explanations} explanations */
  show({ text, reason, slow, omitted, lost }) {
    const notes = [
      reason !== text && reason,
      omitted > 0 && `${formatCount(omitted)} shorter ones are counted, but not listed`,
      hasLoss(lost) && lossWords(lost),
    ];
    setText(this.#headline, sentence(text));
    fill(
      this.#notes,
      notes.map((message) => message && notice({ message })),
    );
    this.#slow = slow;
    this.#showList(this.#listed);
  }

  /** @param {unknown} error */
  fail(error) {
    this.show({ text: 'Slow frames', reason: null, slow: [], omitted: 0, lost: {} });
    fill(this.#notes, backgroundError(error));
  }

  /** @param {number} count */
  #showList(count) {
    const ordered = this.#order.value === 'ms' ? [...this.#slow].sort((a, b) => b.ms - a.ms) : this.#slow;
    const keyOf = (/** @type {Slow} */ { start, end, text }) => `${start} ${end} ${text}`;
    this.#listed = count;
    this.#rows = new Map(
      ordered
        .slice(0, count)
        .map((slow) => [keyOf(slow), this.#rows.get(keyOf(slow)) ?? { slow, element: this.#row(slow) }]),
    );
    const elements = [...this.#rows.values()].map(({ element }) => element);
    keep(this.#list, ordered.length > count ? [...elements, this.#more] : elements);
    this.#list.hidden = this.#orderField.hidden = ordered.length === 0;
    this.#showChosen();
  }

  /** @param {Slow} slow */
  #row(slow) {
    return button([h('span', { class: 'muted' }, formatTime(slow.start, 10)), ...sentenceOf(slow)], () =>
      this.#onChoose(slow),
    );
  }

  #showChosen() {
    const { chosen } = this;
    for (const { slow, element } of this.#rows.values())
      element.ariaCurrent = slow.start === chosen?.start && slow.end === chosen.end ? 'true' : null;
    fill(this.detail, chosen && detailOf(chosen));
  }
}

/** @param {Slow} slow */
const sentenceOf = ({ ms, usual_ms: usual, cause, text }) => [
  h('b', {}, formatDuration(ms)),
  h('span', { class: 'muted' }, `usually ${formatDuration(usual)}`),
  h('span', { class: `cause ${cause}` }, text),
];

/** @param {Slow} slow */
function detailOf(slow) {
  const { thread, by } = slow;
  const times = { running: slow.running_ms, 'waiting for a CPU': slow.runnable_ms, blocked: slow.blocked_ms };
  const states = Object.entries(times).flatMap(([state, ms]) => (ms ? `${formatDuration(ms)} ${state}` : []));
  return [
    h('p', { class: 'row' }, sentenceOf(slow)),
    thread &&
      states.length > 0 &&
      h('p', { class: 'notice quiet' }, `${thread.name} ${thread.tid}: ${states.join(', ')}`),
    stackLine(thread?.name ?? 'Stack', slow),
    by && stackLine(by.name, by),
  ];
}

/**
 * The way to the function that is blamed. The whole stack, with the library's and the kernel's part, is in the tooltip.
 * @param {string} who
 * @param {{ function: string | null, stack: string[] }} place
 */
function stackLine(who, { function: blamed, stack }) {
  const way = stack.slice(0, stack.lastIndexOf(blamed ?? '') + 1 || undefined);
  const names = [...(way.length > STACK_END ? ['…'] : []), ...way.slice(-STACK_END)];
  return (
    way.length > 0 &&
    h('p', { class: 'notice quiet', title: stack.join('\n') }, `${who}: `, h('code', {}, names.join(' › ')))
  );
}
