// The dialog that chooses whom to measure.
import { get } from '../core/api.js';
import { openForm } from '../ui/dialogs.js';
import { button, fill, h } from '../ui/dom.js';
import { errorNotice } from '../ui/notices.js';
import { targetFrom } from './settings.js';

/** @typedef {{ name: string, pid: number | null, foreground: boolean }} App */

const MOST_LISTED = 200;

/** @param {(target: import('../core/types.js').Target) => Promise<unknown>} apply */
export async function openTargetPicker(apply) {
  const input = h('input', {
    type: 'search',
    placeholder: 'App name, process id or /cgroup/path',
    'aria-label': 'Target',
  });
  const list = h('div', { class: 'apps' });
  const note = h(
    'p',
    { class: 'notice quiet' },
    'An app need not be running yet: it is waited for, and followed through restarts.',
  );
  openForm({
    title: 'Target',
    content: [input, note, list],
    action: 'Apply',
    submit: () => apply(targetFrom(input.value)),
  });

  /** @type {(name: string, ...content: import('../ui/dom.js').Leaf[]) => HTMLElement} */
  const entry = (name, ...content) =>
    button(content, () => {
      input.value = name;
      input.form?.requestSubmit();
    });
  const appEntry = (/** @type {App} */ { name, pid, foreground }) =>
    entry(
      name,
      h('span', { class: 'grow' }, name),
      foreground && h('span', { class: 'badge' }, 'Foreground'),
      h('span', { class: 'muted' }, pid),
    );

  try {
    /** @type {{ apps: App[] }} The foreground app comes first. */
    const { apps } = await get('/apps');
    const showList = () => {
      const typed = input.value.trim().toLowerCase();
      const found = apps.filter(({ name, pid }) => `${name} ${pid}`.toLowerCase().includes(typed));
      const everything = entry(
        '',
        h('span', { class: 'grow' }, 'Everything'),
        h('span', { class: 'muted' }, 'all that this user may see'),
      );
      fill(list, everything, found.slice(0, MOST_LISTED).map(appEntry));
    };
    input.oninput = showList;
    showList();
  } catch (error) {
    fill(list, errorNotice(error));
  }
}

/**
 * Frames need an app, and on a phone the one in front is nearly always the one meant.
 * @param {(target: import('../core/types.js').Target) => unknown} apply
 * @param {AbortSignal} signal
 */
export async function foregroundOffer(apply, signal) {
  /** @type {{ apps: App[] }} */
  const { apps } = await get('/apps', {}, signal).catch(() => ({ apps: [] }));
  const app = apps.find(({ foreground }) => foreground)?.name;
  const watch = button('Watch this app', () => apply({ app }));
  return (
    app &&
    h(
      'p',
      { class: 'notice saved row' },
      h('span', {}, h('b', {}, app), ' is in the foreground. Watch it for its frames and threads.'),
      watch,
    )
  );
}
