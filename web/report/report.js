// An offline report of a session or a comparison, drawn from the data in its own file.
import { comparisonView, sidesView } from '../compare/view.js';
import { deviceFacts } from '../core/describe.js';
import { formatDuration, formatTime } from '../core/format.js';
import { findingsView } from '../details/findings.js';
import { framesView } from '../details/frames.js';
import { spanTable, summaryTable, threadTable, timeTables } from '../details/tables.js';
import { ScheduleTrack } from '../explain/schedule-track.js';
import { SlowList } from '../explain/slow.js';
import { profileFrom } from '../profile/tree.js';
import { ProfileView } from '../profile/view.js';
import { headingView, statusView } from '../session/heading.js';
import { marksOf } from '../timeline/layout.js';
import { Samples } from '../timeline/samples.js';
import { Timeline } from '../timeline/timeline.js';
import { fill, h } from '../ui/dom.js';
import { notice } from '../ui/notices.js';
import '../ui/print.js';

/**
 * @typedef {import('../core/types.js').Columns & import('../core/types.js').Series} Sampled
 * @typedef {import('../core/types.js').Summary & { session: import('../core/types.js').Session }} Summary
 */

const COLUMNS_ON_PAPER = 6;
const { signal } = new AbortController();

/** @type {(title: string, ...content: import('../ui/dom.js').Child[]) => HTMLElement} */
const card = (title, ...content) => h('section', { class: 'card stack' }, h('h2', {}, title), ...content);

/**
 * @param {Sampled[]} series
 * @param {number} from Where the first point begins.
 */
function samplesOf(series, from) {
  const samples = new Samples(() => {});
  for (const { name, t, value, min, max } of series) {
    samples.addLive(name, { t: [Math.min(from, t[0] ?? from)], value: [null], min: [null], max: [null] });
    samples.addLive(name, { t, value, min, max });
  }
  return samples;
}

/** @type {(range: import('../core/types.js').Range, wholeMs: number) => string} */
function rangeWords({ from, to }, wholeMs) {
  const [start, end] = [from, to].map((t) => formatTime(t, (to - from) / 20));
  return `Selection: ${start} to ${end}, ${formatDuration(to - from)} of the session’s ${formatDuration(wholeMs)}`;
}

/**
 * @typedef {{ profile?: object | null, wait_profile?: object | null,
 *   explanations?: import('../explain/slow.js').Explanations | null,
 *   schedule?: import('../explain/schedule-track.js').Schedule | null }} Causes
 */

/**
 * Puts the threads and functions among the charts, and gives the list of slow frames.
 * @param {Timeline} timeline
 * @param {Causes} causes
 * @param {string} range
 */
function showCauses({ axis, inset }, { profile, wait_profile: waits, explanations, schedule = null }, range) {
  const lanes = new ScheduleTrack(axis, signal);
  const slow = new SlowList(axis, {
    onChoose({ start, end, thread, by }) {
      axis.goTo({ from: start, to: end });
      lanes.putFirst([thread?.tid, by?.tid]);
      slow.detail.scrollIntoView({ block: 'nearest' });
    },
    signal,
  });
  const showProfile = (/** @type {{ kind: string }} */ { kind }) =>
    functions.show(range, { kind, thread: '' }, profileFrom((kind === 'wait' && waits) || profile || waits));
  /** @type {ProfileView} */
  const functions = new ProfileView({ onFilter: showProfile, canFilterThreads: false, signal });
  lanes.show(schedule);
  if (profile || waits) showProfile({ kind: 'cpu' });
  if (explanations) slow.show(explanations);
  if (profile || waits || schedule?.recorded)
    fill(inset, slow.detail, lanes.element, (profile || waits) && functions.element);
  return schedule?.recorded && explanations ? slow.element : null;
}

/**
 * @param {object} data
 * @param {Summary} data.summary
 * @param {import('../core/types.js').Diagnosis & import('../core/types.js').Range} data.diagnosis
 * @param {import('../core/types.js').Records} data.events
 * @param {{ series: Sampled[] }} [data.samples]
 */
function sessionReport({ summary, diagnosis, events, samples = { series: [] }, ...causes }) {
  const { session } = summary;
  const timeline = new Timeline({
    samples: samplesOf(samples.series, diagnosis.from),
    device: session.device,
    simulated: session.simulated,
    followMs: Infinity,
    status: h('div', { class: 'status' }, statusView(session)),
    restingValue: (name) => summary.series.find((series) => series.name === name)?.mean,
    signal,
  });
  timeline.axis.setExtent(diagnosis);
  timeline.axis.setMarks(marksOf(session.markers));
  timeline.assumeFps(diagnosis.thresholds.find(({ name }) => name === 'target_fps')?.value ?? timeline.fps);
  const described = new Map(summary.series.map((series) => [series.name, series]));
  timeline.setSeries(samples.series.map((series) => ({ ...described.get(series.name), ...series, role: 'chosen' })));
  timeline.ruler.showDiagnosis(diagnosis.timeline);
  timeline.lanes.show(events);
  const range = summary.selection && rangeWords(diagnosis, session.duration_ms);
  const threads = threadTable(summary.series);
  document.title = [session.name, range, document.title].filter(Boolean).join(' · ');
  return [
    h('header', {}, headingView(session), notice({ message: deviceFacts(session.device).join(' · ') })),
    range && h('h2', { class: 'notice saved' }, range),
    card('Diagnosis', findingsView(diagnosis)),
    showCauses(timeline, causes, range ? 'this report’s range' : 'the whole session'),
    timeline.element,
    summary.frames && card('Frames', framesView(summary.frames, timeline.fps, timeline.goTo)),
    summary.spans.length > 0 && card('Spans and kernels', spanTable(summary, COLUMNS_ON_PAPER)),
    ...timeTables(summary).map(([title, content]) => card(title, content)),
    threads && card('Threads', threads),
    card(
      'Statistics',
      summaryTable(summary.series),
      session.messages.map((message) => notice(message)),
    ),
  ];
}

/** @param {{ comparison: import('../compare/overlay.js').Comparison } & Record<'base' | 'new', { series?: Sampled[] }[]>} data */
function comparisonReport(data) {
  const { comparison } = data;
  const charted = new Set([...data.base, ...data.new].flatMap(({ series = [] }) => series.map(({ name }) => name)));
  const view = comparisonView(comparison, {
    charted: [...charted],
    samplesOf: (side, place) => samplesOf(data[side][place]?.series ?? [], comparison[side].sessions[place].from),
    signal,
  });
  return [h('header', { class: 'stack' }, h('h1', {}, 'Comparison'), sidesView(comparison)), ...view];
}

const data = JSON.parse(document.getElementById('data')?.textContent ?? '{}');
fill(document.querySelector('main') ?? document.body, data.comparison ? comparisonReport(data) : sessionReport(data));
