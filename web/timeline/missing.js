// What is missing or limited, a quiet line each.
import { fill, h } from '../ui/dom.js';
import { notice } from '../ui/notices.js';

const MOST_LINES = 3;

/**
 * @param {HTMLElement} element
 * @param {import('../core/types.js').Message[]} messages
 */
export function showMissing(element, messages) {
  const lines = [...new Map(messages.map((one) => [one.message, one])).values()].map((one) => notice(one));
  const folded = lines.length > MOST_LINES ? lines.splice(MOST_LINES - 1) : [];
  element.hidden = lines.length === 0;
  fill(element, lines, folded.length > 0 && h('details', {}, h('summary', {}, `${folded.length} more notes`), folded));
}
