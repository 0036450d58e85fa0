// A diagnosis in words and numbers.
import { formatValue } from '../core/format.js';
import { button, h } from '../ui/dom.js';
import { notice, sentence, withCommands } from '../ui/notices.js';

/** @type {Record<string, string>} */
const SIGNS = { '>=': '≥', '<=': '≤' };

/**
 * @param {import('../core/types.js').Finding} finding
 * @param {import('../ui/dom.js').Child} title
 */
function findingView({ evidence, advice, origin, functions = [] }, title) {
  const figures = evidence.map(({ label, value, unit, test, threshold }) => {
    const against = test && h('span', { class: 'muted' }, ` ${SIGNS[test] ?? test} ${formatValue(threshold, unit)}`);
    return h('li', {}, `${sentence(label)} `, h('b', {}, formatValue(value, unit)), against);
  });
  return h(
    'div',
    { class: 'finding' },
    h('h3', {}, title),
    h(
      'ul',
      {},
      figures,
      functions.map(({ name, percent }) =>
        h('li', {}, h('code', {}, name), ' ', h('b', {}, formatValue(percent, '%'))),
      ),
    ),
    h('p', {}, withCommands(sentence(advice))),
    origin && h('p', { class: 'notice quiet' }, `Threshold: ${origin}`),
  );
}

/** @param {import('../core/types.js').Diagnosis} diagnosis */
export const verdictView = ({ limit, title }) => h('span', { class: `verdict limit-${limit}` }, title);

/** @param {import('../core/types.js').Diagnosis} diagnosis */
export function findingsView(diagnosis) {
  const { findings, per_frame: perFrame, missing } = diagnosis;
  const isVerdictFound = findings.some(({ title }) => title === diagnosis.title);
  return h(
    'div',
    { class: 'stack' },
    !isVerdictFound && verdictView(diagnosis),
    diagnosis.slow_frames && h('p', {}, sentence(diagnosis.slow_frames)),
    perFrame.length > 0 && figuresView(perFrame.map((figure) => ({ ...figure, label: `${figure.label} per frame` }))),
    findings.map((finding) =>
      findingView(finding, finding.title === diagnosis.title ? verdictView(diagnosis) : finding.title),
    ),
    missing.length > 0 &&
      h(
        'details',
        {},
        h('summary', { class: 'notice quiet' }, `Not judged: ${missing.map(({ topic }) => topic).join(', ')}`),
        missing.map(({ topic, hint }) => notice({ message: topic, hint })),
      ),
  );
}

/** @param {(import('../core/types.js').Figure & { show?: () => void })[]} figures `show` goes to where it was. */
export function figuresView(figures) {
  const entries = figures.map(({ label, value, unit, show }) => {
    const text = formatValue(value, unit);
    const figure = show ? button(text, show, { class: 'quiet link', 'aria-label': `${label}: ${text}` }) : text;
    return h('div', {}, h('dt', {}, sentence(label)), h('dd', {}, figure));
  });
  return h('dl', { class: 'figures' }, entries);
}
