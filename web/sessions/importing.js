// Importing files that are picked, or dropped anywhere on the page.
import { api } from '../core/api.js';
import { button, fill, h } from '../ui/dom.js';
import { notice, toast } from '../ui/notices.js';
import { nameOf } from './actions.js';

/**
 * @param {() => unknown} onImported
 * @param {AbortSignal} signal
 */
export function importer(onImported, signal) {
  const failures = h('div', { class: 'outcome stack' });
  const picker = h('input', { type: 'file', multiple: true, hidden: true });

  /** @param {File[]} files */
  async function importAll(files) {
    fill(failures);
    for (const file of files) {
      try {
        toast(outcomeOf(file, await api('POST', '/import', { body: file })), 6000);
      } catch (error) {
        const { message, hint } = /** @type {import('../core/api.js').ApiError} */ (error);
        failures.append(notice({ message: `Cannot import ${file.name}: ${message}`, hint }, 'error'));
      }
    }
    await onImported();
  }

  picker.onchange = () => importAll([...(picker.files ?? [])]).then(() => (picker.value = ''));
  const drop = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'drop') importAll([...event.dataTransfer.files]);
  };
  addEventListener('dragover', drop, { signal });
  addEventListener('drop', drop, { signal });
  const title = 'Files exported in the hwscope format; or drop them here';
  return { controls: [button('Import', () => picker.click(), { title }), picker], failures };
}

/**
 * @param {File} file
 * @param {import('../core/types.js').SessionRow & { duplicate: boolean, merged: boolean }} session
 */
function outcomeOf(file, session) {
  if (session.merged) return `Session ${session.id} was here already, and has gained what was new in ${file.name}`;
  return session.duplicate ? `${file.name} is here already, as session ${session.id}` : `Imported “${nameOf(session)}”`;
}
