// The dialog that chooses whom to measure.
import { get } from '../core/api.js';
import { plural } from '../core/format.js';
import { groupBy } from '../timeline/layout.js';
import { openForm } from '../ui/dialogs.js';
import { button, fill, h } from '../ui/dom.js';
import { errorNotice, notice } from '../ui/notices.js';
import { targetFrom } from './settings.js';

/** @typedef {{ name: string, pid: number | null, foreground: boolean }} App */

const MOST_LISTED = 200;

/**
 * @param {import('../core/types.js').Settings} settings
 * @param {(changes: import('../core/types.js').Settings) => Promise<unknown>} apply
 */
export async function openTargetPicker(settings, apply) {
  const input = h('input', {
    type: 'search',
    placeholder: 'App name, process ids or /cgroup/path',
    'aria-label': 'Target',
  });
  const list = h('div', { class: 'apps' });
  const note = notice({
    message: 'An app need not be running yet: it is waited for, and followed through restarts',
    hint: 'on Linux, start it with `hwscope run -- CMD` for its frames and kernels',
  });
  const inherits = h('input', { type: 'checkbox', checked: !settings.no_inherit });
  function submit() {
    const target = targetFrom(input.value);
    return apply({ target, no_inherit: !inherits.checked && Boolean(target.app ?? target.pid) });
  }
  openForm({
    title: 'Target',
    content: [input, note, list, h('label', { class: 'field' }, inherits, 'With the processes that it starts')],
    action: 'Apply',
    submit,
  });

  /** @type {(name: string, ...content: import('../ui/dom.js').Leaf[]) => HTMLElement} */
  const entry = (name, ...content) =>
    button(content, () => {
      input.value = name;
      input.form?.requestSubmit();
    });
  /** @param {App[]} processes Of one name: first all of them by that name, then each by its id. */
  const entriesOf = (processes) => [
    entry(
      processes[0].name,
      h('span', { class: 'grow' }, processes[0].name),
      processes.some(({ foreground }) => foreground) && h('span', { class: 'badge' }, 'Foreground'),
      h('span', { class: 'muted' }, processes.length > 1 ? `all ${processes.length}` : processes[0].pid),
    ),
    ...(processes.length > 1 ? processes : []).map(({ name, pid }) =>
      entry(String(pid), h('span', { class: 'grow one-of' }, name), h('span', { class: 'muted' }, pid)),
    ),
  ];

  try {
    /** @type {{ apps: App[] }} The foreground app comes first. */
    const { apps } = await get('/apps');
    const showList = () => {
      const typed = input.value.trim().toLowerCase();
      const found = [...groupBy(apps, ({ name }) => name).values()].filter((processes) =>
        processes.some(({ name, pid }) => `${name} ${pid}`.toLowerCase().includes(typed)),
      );
      const unlisted = found.splice(MOST_LISTED).length;
      const more = unlisted > 0 && h('p', { class: 'muted' }, `Type to find among ${plural(unlisted, 'more name')}`);
      const everything = entry(
        '',
        h('span', { class: 'grow' }, 'Everything'),
        h('span', { class: 'muted' }, 'all that this user may see'),
      );
      fill(list, everything, found.map(entriesOf), more);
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
