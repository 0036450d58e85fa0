// What the Live page says about its own sampling.
import { formatCount, formatValue } from '../core/format.js';
import { h, setText } from '../ui/dom.js';
import { simulatedBadge } from '../ui/notices.js';

/** @param {boolean} simulated */
export function liveStatus(simulated) {
  const cost = h('span', { title: 'hwscope’s own CPU use, as a share of one core' }, 'Connecting…');
  const lost = h('span');
  return {
    element: h('div', { class: 'status' }, cost, lost, simulated && simulatedBadge()),
    /** @param {import('../core/types.js').Batch} batch */
    show(batch) {
      setText(cost, `hwscope ${formatValue(batch.own_cpu_percent, '%')} CPU`);
      setText(lost, `${formatCount(batch.lost_samples)} lost`);
      lost.className = batch.lost_samples > 0 ? 'lost' : '';
      lost.title = `Lost samples, beside ${formatCount(batch.samples)} taken`;
    },
  };
}

/** @param {number} session */
export function savedNotice(session) {
  const link = h('a', { href: `#/sessions/${session}` }, `Open session ${session}`);
  return h('p', { class: 'notice saved', role: 'status' }, 'The recording has ended. ', link);
}
