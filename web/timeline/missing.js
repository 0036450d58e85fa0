// What is missing or limited, a quiet line each.
import { fill, h } from '../ui/dom.js';
import { notice } from '../ui/notices.js';

const MOST_LINES = 3;

/**
 * @param {HTMLElement} element
 * @param {import('../core/types.js').Message[]} messages About what is being sampled.
 * @param {import('../core/types.js').Device['sources']} [sources] Those that do not work are folded into one line.
 */
export function showMissing(element, messages, sources = []) {
  const routes = sources.flatMap(({ available, reason, remedy }) =>
    available && reason ? [{ message: reason, hint: remedy }] : [],
  );
  const notes = [...new Map([...routes, ...messages].map((one) => [one.message, one])).values()];
  const absent = sources.filter(
    ({ available, reason }) => !available && !notes.some(({ message }) => reason && message.includes(reason)),
  );
  const moreNotes = notes.splice(MOST_LINES);
  const folded = [
    ...moreNotes,
    ...absent.map(({ name, reason, remedy }) => ({ message: `No ${name}: ${reason}`, hint: remedy })),
  ];
  const summary = [
    moreNotes.length > 0 && `${moreNotes.length} more`,
    absent.length > 0 && `Not available here: ${absent.map(({ name }) => name).join(', ')}`,
  ];
  const open = element.querySelector('details')?.open;
  const more = h(
    'details',
    { open },
    h('summary', {}, summary.filter(Boolean).join('. ')),
    folded.map((one) => notice(one)),
  );
  element.hidden = notes.length + folded.length === 0;
  fill(
    element,
    notes.map((one) => notice(one)),
    folded.length > 0 && more,
  );
}
