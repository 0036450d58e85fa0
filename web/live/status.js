// What the Live page says about its own sampling.
import { hasLoss, lossWords } from '../core/describe.js';
import { formatCount, formatTime, formatValue } from '../core/format.js';
import { h, setText } from '../ui/dom.js';
import { simulatedBadge } from '../ui/notices.js';

/** @param {boolean} simulated */
export function liveStatus(simulated) {
  const cost = h('span', { title: 'hwscope’s own CPU use, as a share of one core' }, 'Connecting…');
  const lost = h('span');
  return {
    element: h('div', { class: 'status' }, cost, lost, simulated && simulatedBadge()),
    showDisconnected: () => setText(cost, 'Connecting…'),
    /** @param {import('../core/types.js').Batch} batch */
    show(batch) {
      setText(cost, `hwscope ${formatValue(batch.own_cpu_percent, '%')} CPU`);
      setText(lost, lossWords(batch.lost));
      lost.className = hasLoss(batch.lost) ? 'lost' : '';
      lost.title = `Beside ${formatCount(batch.samples)} samples taken`;
    },
  };
}

/**
 * @param {number} id
 * @param {import('../core/types.js').Session} [session] Once it is known how it ended.
 */
export function savedNotice(id, session) {
  const link = h('a', { href: `#/sessions/${id}` }, `Open session ${id}`);
  const words =
    session?.state === 'interrupted'
      ? `The server vanished, or was cut short, while it recorded. The first ${formatTime(session.duration_ms)} are saved. `
      : 'The recording has ended, and is saved. ';
  return h('p', { class: 'notice saved', role: 'status' }, words, link);
}
