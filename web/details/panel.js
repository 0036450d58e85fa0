// Statistics and diagnosis. For a selection they stay in view, beside or over the charts; otherwise they follow the charts.
import { lengthOf } from '../charts/axis.js';
import { formatDuration, formatTime, plural } from '../core/format.js';
import { button, fill, h } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { errorNotice, notice, simulatedBadge } from '../ui/notices.js';
import { findingsView } from './findings.js';
import { framesView } from './frames.js';
import { spanTable, summaryTable, threadTable, timeTables } from './tables.js';

/**
 * @typedef {object} Details
 * @property {import('../core/types.js').Summary} summary
 * @property {import('../core/types.js').Diagnosis | import('../core/types.js').Message} diagnosis Or why there is none.
 * @property {number} [targetFps]
 */

/** @type {(title: string, ...content: import('../ui/dom.js').Child[]) => HTMLElement} */
const part = (title, ...content) => h('div', { class: 'stack' }, h('h3', { class: 'muted' }, title), ...content);

export class DetailsPanel {
  #heading = h('div', { class: 'row' });
  #body = h('div', { class: 'details-body', tabindex: 0, role: 'group', 'aria-label': 'Figures' });
  element = h(
    'section',
    { class: 'details card', 'aria-label': 'Statistics and diagnosis', hidden: true },
    this.#heading,
    this.#body,
  );
  #showsAll = false;
  #axis;
  #simulated;
  #goTo;

  /**
   * @param {import('../charts/axis.js').TimeAxis} axis
   * @param {boolean} simulated
   * @param {import('./frames.js').GoTo} goTo
   */
  constructor(axis, simulated, goTo) {
    this.#goTo = goTo;
    this.#axis = axis;
    this.#simulated = simulated;
  }

  /** Shows which range the figures will be for, and dims those of the range before. */
  expect() {
    const { selection } = this.#axis;
    this.element.hidden = false;
    this.element.ariaBusy = 'true';
    this.element.classList.toggle('docked', selection !== null);
    const badge = this.#simulated && simulatedBadge();
    if (!selection) {
      const hint = h('span', { class: 'muted' }, 'Drag across a chart for the figures of a range');
      return fill(this.#heading, h('h2', {}, 'Whole session'), badge, hint);
    }
    const [from, to] = [selection.from, selection.to].map((t) => formatTime(t, lengthOf(selection) / 20));
    fill(
      this.#heading,
      h(
        'div',
        { class: 'row grow' },
        h('h2', {}, `${formatDuration(lengthOf(selection))} selected`),
        h('span', { class: 'muted' }, `${from} to ${to}`),
        badge,
      ),
      iconButton('fit', 'Zoom to the selection (F)', () => this.#axis.setView(selection)),
      iconButton('close', 'Clear the selection (Esc)', () => this.#axis.select(null)),
    );
  }

  /** @param {Details} details */
  show(details) {
    const { summary, diagnosis, targetFps = 60 } = details;
    const main = summary.series.filter(({ part, role }) => role !== 'input' && !part);
    const others = summary.series.length - main.length;
    const showAll = () => {
      this.#showsAll = true;
      this.show(details);
    };
    const isShort = !this.#showsAll && main.length > 0 && others > 0;
    const threads = threadTable(summary.series);
    this.element.ariaBusy = null;
    fill(
      this.#body,
      h(
        'div',
        { class: 'stack' },
        part('Diagnosis', 'findings' in diagnosis ? findingsView(diagnosis) : notice(diagnosis)),
        summary.frames && part('Frames', framesView(summary.frames, targetFps, this.#goTo)),
      ),
      h(
        'div',
        { class: 'stack' },
        summary.spans.length > 0 && part('Spans and kernels', spanTable(summary)),
        timeTables(summary).map(([title, content]) => part(title, content)),
        threads && part('Threads', threads),
        part(
          'Statistics',
          summaryTable(isShort ? main : summary.series),
          isShort &&
            button(`Show ${plural(others, 'more row')}: parts and formulas' inputs`, showAll, { class: 'quiet' }),
        ),
      ),
    );
  }

  reveal() {
    this.element.scrollIntoView();
    this.#body.focus({ preventScroll: true });
  }

  /** @param {unknown} error */
  fail(error) {
    this.element.ariaBusy = null;
    fill(this.#body, errorNotice(error));
  }
}
