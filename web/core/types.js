// The API's documents, as far as the pages read them. Times are ms from the start; null is "not measured".

/**
 * @typedef {{ from: number, to: number }} Range
 * @typedef {{ t: number[], value: (number | null)[], min: (number | null)[], max: (number | null)[] }} Columns
 *   Each point covers the time from the point before to its own `t`.
 * @typedef {Columns & { name: string, start?: number | null, after?: { t: number, value: number | null } | null }}
 *   StoredColumns
 * @typedef {{ message: string, hint?: string | null }} Message
 * @typedef {{ pid?: number | number[] | string, app?: string, cgroup?: string, command?: string, system?: boolean }} Target
 * @typedef {Record<string, number>} Loss How many samples, frames, spans and so on.
 *
 * @typedef {object} Settings
 * @property {string[]} [counters]
 * @property {number} [interval_ms]
 * @property {boolean} [per_cpu]
 * @property {boolean} [per_thread]
 * @property {boolean} [no_inherit]
 * @property {boolean} [stacks]
 * @property {boolean} [explain]
 * @property {Target | null} [target]
 *
 * @typedef {object} Series
 * @property {string} name
 * @property {string} kind count, gauge or derived
 * @property {string} unit
 * @property {string} [group]
 * @property {string} [description]
 * @property {string} [formula]
 * @property {string} [role] chosen or input
 * @property {string} [label] What its part is called, such as a thread's name.
 * @property {boolean} [estimated]
 * @property {boolean} [per_second] False for a count that is an amount.
 * @property {string} counter Its name without the part.
 * @property {string | null} [part]
 * @property {string | null} [part_family] cpu, tid, cluster and so on.
 * @property {string} subject The heading that it stands under.
 * @property {string | null} [chart] The title of a chart that it shares.
 * @property {number} rank Lower comes first; the thousands order the subjects.
 * @property {string | null} [cap_of]
 * @property {string | null} [budget] frame_rate or frame_time
 * @property {string | null} [per_frame_of]
 *
 * @typedef {object} TimedEvent
 * @property {string} kind marker, span or kernel
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number} [thread]
 * @property {string | null} [marker_kind]
 * @property {number} [depth]
 * @property {unknown} [detail]
 *
 * @typedef {{ kind: string, thread?: number | null, depth?: number, start: number,
 *   end: number, count: number, total_ms: number, name?: string | null, mixed?: boolean }} RecordSummary
 *   Of all the records in a step, where they are too many to draw. `name` is the longest's.
 * @typedef {{ tid: number, name: string }} Thread
 * @typedef {{ events: TimedEvent[], summaries?: RecordSummary[], threads?: Thread[], omitted?: number }} Records
 *
 * @typedef {object} Feed
 * @property {number} now
 * @property {'feed'} type
 * @property {string} started_at
 * @property {boolean} simulated
 * @property {number | null} session
 * @property {Settings} settings
 * @property {Series[]} series
 * @property {Message[]} messages
 *
 * @typedef {object} Batch
 * @property {'batch'} type
 * @property {number} until When it was sent.
 * @property {RecordSummary[]} summaries
 * @property {Thread[]} threads
 * @property {(Columns & { name: string })[]} series
 * @property {Series[]} added
 * @property {TimedEvent[]} events
 * @property {Message[]} messages
 * @property {number} samples
 * @property {Loss} lost
 * @property {number | null} own_cpu_percent
 *
 * @typedef {Feed | Batch | { type: 'sessions' } | (Marker & { type: 'marker', session: number })
 *   | { type: 'error', error: Message & { code: string } }} LiveMessage
 */

/**
 * @typedef {{ t: number, text: string, id?: number | null, kind?: string | null }} Marker Only hwscope's own have a kind.
 *
 * @typedef {object} Device
 * @property {{ clusters?: { cpus: number[], core?: string, max_khz?: number }[] }} [cpu]
 * @property {{ name?: string, cores?: number, max_hz?: number, notice?: string | null }[]} [gpus]
 * @property {{ name: string, available: boolean, reason?: string, remedy?: string }[]} [sources]
 * @property {boolean} [simulated]
 * @property {string} [model]
 * @property {string} [hostname]
 * @property {string} [kernel]
 * @property {string} [architecture]
 * @property {{ version?: string }} [android]
 *
 * @typedef {object} SessionRow
 * @property {number} id
 * @property {string} name
 * @property {string} state recording, complete or interrupted
 * @property {string} started_at
 * @property {number} duration_ms
 * @property {number} interval_ms
 * @property {number} samples
 * @property {Loss} lost
 * @property {boolean} simulated
 * @property {string} notes
 * @property {string[]} tags
 *
 * @typedef {SessionRow & { settings: Settings, device: Device, conditions: Record<string, string>,
 *   messages: Message[], markers: Marker[], series: Series[] }} Session
 *
 * @typedef {Series & { mean: number | null, min: number | null, max: number | null, total?: number | null,
 *   p50?: number | null, p95?: number | null, p99?: number | null, coverage?: number | null,
 *   total_low?: number | null, total_high?: number | null, remainder?: boolean, reason?: string | null }} Statistics
 *
 * @typedef {{ start: number, end: number, ms: number }} Frame
 * @typedef {{ histogram: (Frame & { count: number })[], worst: Frame[], longest_pause?: Frame | null,
 *   reason?: string | null } & Partial<Record<'pauses' |
 *   'count' | 'fps' | 'one_percent_low' | 'p50' | 'p95' | 'p99' | 'max' | 'jank' | 'big_jank' | 'stutter',
 *   number | null>>} Frames
 *
 * @typedef {{ kind: string, name: string, count: number, total_ms: number, mean_ms: number, min_ms: number,
 *   max_ms: number, cut: number, too_short: boolean, reason: string | null,
 *   series: { name: string, unit: string, total: number | null, mean: number | null, own_thread: boolean,
 *   counted: number | null }[] }} SpanSum
 *
 * @typedef {{ series: Statistics[], frames: Frames | null, spans: SpanSum[], spans_omitted: number,
 *   selection?: boolean, threads?: ThreadTimes[], threads_omitted?: number, processes_omitted?: number,
 *   processes?: { pid: number | null, name: string, cpu_ms: number, target: boolean }[] }} Summary
 *
 * @typedef {Record<'running_ms' | 'runnable_ms' | 'blocked_ms', number | null>} StateTimes
 * @typedef {Thread & StateTimes & { estimated: boolean }} ThreadTimes
 *
 * @typedef {{ label: string, value: number | null, unit: string }} Figure
 * @typedef {{ id: string, title: string, origin: string, advice: string, functions?: { name: string, percent: number }[],
 *   evidence: (Figure & { test: string | null, threshold: number | null })[] }} Finding
 * @typedef {Range & { limit: string, title: string }} Stretch
 * @typedef {{ limit: string, title: string, slow_frames?: string | null, findings: Finding[], per_frame: Figure[], timeline: Stretch[],
 *   missing: { topic: string, hint: string }[], thresholds: { name: string, value: number | null }[] }} Diagnosis
 */

export {};
