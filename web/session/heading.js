// What a session is: its name and circumstances above the charts, and the rest in a dialog.
import { deviceFacts, deviceName, hasLoss, lossWords, targetName } from '../core/describe.js';
import { formatDate, formatDuration, formatTime, plural } from '../core/format.js';
import { badgesOf, nameOf } from '../sessions/actions.js';
import { openDialog } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { sentence, simulatedBadge } from '../ui/notices.js';

/** @typedef {import('../core/types.js').Session} Session */

const INTERRUPTED = 'Its recorder was cut short; all but the last second was kept.';

/** @param {Session} session */
export function headingView(session) {
  const { device, settings, notes, state } = session;
  const facts = [
    formatDate(session.started_at),
    `${formatDuration(session.duration_ms)} at ${formatDuration(session.interval_ms)}`,
    targetName(settings.target),
    deviceName(device),
  ];
  return [
    h('div', { class: 'row' }, h('h1', {}, nameOf(session)), badgesOf(session)),
    h('p', { class: 'muted' }, facts.join(' · ')),
    state === 'interrupted' && h('p', { class: 'muted' }, INTERRUPTED),
    notes && h('p', { class: 'notes' }, notes),
  ];
}

/** @param {Session} session */
export const statusView = ({ samples, lost, simulated }) => [
  h('span', {}, plural(samples, 'sample')),
  h('span', { class: hasLoss(lost) && 'lost' }, lossWords(lost)),
  simulated && simulatedBadge(),
];

/** @param {Session} session */
export function openFacts({ id, device, settings, conditions, started_at: startedAt }) {
  const facts = [
    ['Started', startedAt],
    ['Device', [deviceName(device), ...deviceFacts(device)].join('\n')],
    ['Target', targetName(settings.target)],
    ['Counters', settings.counters?.join(', ')],
    ...Object.entries(conditions).map(([key, value]) => [
      sentence(key.replaceAll('_', ' ').replace('cpu', 'CPU').replace(/ c$/, ' (°C)').replace(/ hz$/, ' (Hz)')),
      value,
    ]),
  ];
  openDialog(
    `About session ${id}`,
    h(
      'dl',
      { class: 'facts' },
      facts.map(([key, value]) => [h('dt', {}, key), h('dd', {}, value)]),
    ),
  );
}

/**
 * Selects the stretch from each marker to the next.
 * @param {import('../charts/axis.js').TimeAxis} axis
 * @returns {import('../ui/menu.js').Action[]}
 */
export const sceneActions = (axis) =>
  axis.scenes.map((scene) => ({
    label: `${formatTime(scene.from, 100)}  ${scene.text}`,
    run() {
      if (scene.from < axis.view.from || scene.to > axis.view.to) axis.follow(Infinity);
      axis.select(scene);
    },
  }));
