// The Live page's row of buttons and settings.
import { flagParam, parseHash } from '../core/address.js';
import { targetName } from '../core/describe.js';
import { formatDuration, formatTime } from '../core/format.js';
import { setParams } from '../core/router.js';
import { button, field, fill, h, setText } from '../ui/dom.js';
import { icon, iconButton } from '../ui/icons.js';
import { toastError } from '../ui/notices.js';
import { RecordButton } from '../ui/record-button.js';

const INTERVALS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 10_000, 60_000];

/**
 * @typedef {object} Actions
 * @property {() => import('../core/types.js').Settings} settings What to record.
 * @property {() => unknown} editMarkers
 * @property {() => unknown} mark
 * @property {() => unknown} pause Or follows again.
 * @property {() => unknown} pickCounters
 * @property {() => unknown} pickTarget
 * @property {(changes: import('../core/types.js').Settings) => unknown} change
 */

function recordingOptions() {
  const { params } = parseHash(location.hash);
  return { stacks: flagParam(params, 'stacks'), explain: flagParam(params, 'explain') };
}

export class Controls {
  #name = h('input', { class: 'session-name', placeholder: 'Session name', 'aria-label': 'Session name' });
  #recording = h('a', { class: 'badge recording', title: 'Open this session' });
  #interval = h('select');
  #perCpu = h('input', { type: 'checkbox' });
  #perThread = h('input', { type: 'checkbox' });
  /** These cost the target some speed, so they apply to a recording only. The URL holds them. */
  #whileRecording = { stacks: h('input', { type: 'checkbox' }), explain: h('input', { type: 'checkbox' }) };
  #target = h('b', { class: 'target' });
  #counters = h('b', { class: 'target' });
  record;
  #pause;
  #settings;

  /** @param {Actions} actions */
  constructor({ settings, mark, editMarkers, pause, pickCounters, pickTarget, change }) {
    const body = () => ({ name: this.#name.value.trim() || undefined, ...settings(), ...recordingOptions() });
    this.record = new RecordButton({ body, onError: toastError });
    this.#pause = button([icon('pause'), 'Pause'], pause, { title: 'P', value: 'Pause' });
    this.#name.onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      this.record.element.focus();
      this.record.press();
    };
    this.#interval.onchange = () => change({ interval_ms: Number(this.#interval.value) });
    this.#perCpu.onchange = () => change({ per_cpu: this.#perCpu.checked });
    this.#perThread.onchange = () => change({ per_thread: this.#perThread.checked });
    for (const [key, box] of Object.entries(this.#whileRecording))
      box.onchange = () => setParams({ [key]: box.checked && 1 }, { push: true });
    const { stacks, explain } = this.#whileRecording;
    this.#settings = h(
      'fieldset',
      { class: 'row', 'aria-label': 'What to sample' },
      button([h('span', { class: 'muted' }, 'Target'), this.#target], pickTarget),
      button([h('span', { class: 'muted' }, 'Counters'), this.#counters], pickCounters),
      field('Interval', this.#interval),
      h('label', { class: 'field' }, this.#perCpu, 'Per CPU'),
      h('label', { class: 'field' }, this.#perThread, 'Per thread'),
      h('label', { class: 'field', title: 'Record call stacks, for a flame graph' }, stacks, 'Stacks'),
      h(
        'label',
        { class: 'field', title: 'Record frames, stacks and scheduling, to say why frames are slow' },
        explain,
        'Explain',
      ),
    );
    const marker = button([icon('flag'), 'Marker'], mark, { title: 'M' });
    const editor = iconButton('edit', 'Rename or delete markers', editMarkers);
    const buttons = [this.record.element, this.#name, this.#recording, marker, editor, this.#pause];
    const left = h('div', { class: 'row grow' }, buttons);
    this.element = h('div', { class: 'row controls' }, left, this.#settings);
  }

  /**
   * @param {import('../core/types.js').Settings} settings
   * @param {number | null} session
   */
  show(settings, session) {
    const { counters = [], interval_ms: interval = 0, per_cpu: perCpu, per_thread: perThread, target } = settings;
    const isRecording = session !== null;
    this.record.show(session);
    this.#name.hidden = this.#settings.disabled = isRecording;
    this.#settings.title = isRecording ? 'These stay as they are until the recording stops' : '';
    this.#recording.hidden = !isRecording;
    this.#recording.href = `#/sessions/${session}`;
    this.showElapsed(0);
    setText(this.#target, targetName(target));
    setText(this.#counters, counters.length > 1 ? `${counters[0]} +${counters.length - 1}` : counters[0]);
    const intervals = [...new Set([...INTERVALS_MS, interval])].sort((a, b) => a - b);
    fill(
      this.#interval,
      intervals.map((ms) =>
        h('option', { value: ms, selected: ms === interval }, ms === 60_000 ? '1 min' : formatDuration(ms)),
      ),
    );
    const { stacks, explain } = isRecording ? settings : recordingOptions();
    this.#whileRecording.stacks.checked = Boolean(stacks);
    this.#whileRecording.explain.checked = Boolean(explain);
    this.#perCpu.checked = Boolean(perCpu);
    this.#perThread.checked = Boolean(perThread);
  }

  /** @param {number} ms */
  showElapsed(ms) {
    setText(this.#recording, `Recording ${formatTime(ms)}`);
  }

  /** @param {boolean} isPaused */
  showPaused(isPaused) {
    const label = isPaused ? 'Follow' : 'Pause';
    if (this.#pause.value !== label) fill(this.#pause, icon(isPaused ? 'play' : 'pause'), (this.#pause.value = label));
  }
}
