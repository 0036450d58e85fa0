// The API's documents, as far as the pages read them. Times are ms from the start; null is "not measured".

/**
 * @typedef {{ from: number, to: number }} Range
 * @typedef {{ t: number[], value: (number | null)[], min: (number | null)[], max: (number | null)[] }} Columns
 *   Each point covers the time from the point before to its own `t`.
 * @typedef {Columns & { name: string, start?: number | null, after?: { t: number, value: number | null } | null }}
 *   StoredColumns
 * @typedef {{ message: string, hint?: string | null }} Message
 * @typedef {{ pid?: number, app?: string, cgroup?: string, command?: string, system?: boolean }} Target
 *
 * @typedef {object} Settings
 * @property {string[]} [counters]
 * @property {number} [interval_ms]
 * @property {boolean} [per_cpu]
 * @property {boolean} [per_thread]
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
 *
 * @typedef {object} TimedEvent
 * @property {string} kind marker, span or kernel
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number} [thread]
 * @property {number} [depth]
 * @property {unknown} [detail]
 *
 * @typedef {object} Feed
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
 * @property {number} until
 * @property {(Columns & { name: string })[]} series
 * @property {Series[]} added
 * @property {TimedEvent[]} events
 * @property {Message[]} messages
 * @property {number} samples
 * @property {number} lost_samples
 * @property {number | null} own_cpu_percent
 *
 * @typedef {Feed | Batch | { type: 'sessions' } | { type: 'marker', session: number, t: number, text: string }
 *   | { type: 'error', error: Message & { code: string } }} LiveMessage
 */

/**
 * @typedef {{ t: number, text: string }} Marker
 *
 * @typedef {object} Device
 * @property {{ clusters?: { cpus: number[], core?: string, max_khz?: number }[] }} [cpu]
 * @property {{ name?: string, cores?: number, max_hz?: number }[]} [gpus]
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
 * @property {number} lost_samples
 * @property {boolean} simulated
 * @property {string} notes
 * @property {string[]} tags
 *
 * @typedef {SessionRow & { settings: Settings, device: Device, conditions: Record<string, string>,
 *   lost_events: number, messages: Message[], markers: Marker[], series: Series[] }} Session
 *
 * @typedef {Series & { mean: number | null, min: number | null, max: number | null, total?: number | null,
 *   p50?: number | null, p95?: number | null, p99?: number | null, coverage?: number | null,
 *   reason?: string | null }} Statistics
 *
 * @typedef {{ histogram: { ms: number, count: number }[], reason?: string | null } & Partial<Record<
 *   'count' | 'fps' | 'one_percent_low' | 'p50' | 'p95' | 'p99' | 'max' | 'jank' | 'big_jank' | 'stutter',
 *   number | null>>} Frames
 *
 * @typedef {{ kind: string, name: string, count: number, total_ms: number, mean_ms: number, min_ms: number,
 *   max_ms: number, too_short: boolean, reason: string | null,
 *   series: { name: string, unit: string, total: number | null, mean: number | null }[] }} SpanSum
 *
 * @typedef {{ series: Statistics[], frames: Frames | null, spans: SpanSum[], spans_omitted: number }} Summary
 *
 * @typedef {{ label: string, value: number | null, unit: string }} Figure
 * @typedef {{ id: string, title: string, origin: string, advice: string,
 *   evidence: (Figure & { test: string | null, threshold: number | null })[] }} Finding
 * @typedef {Range & { limit: string, title: string }} Stretch
 * @typedef {{ limit: string, title: string, findings: Finding[], per_frame: Figure[], timeline: Stretch[],
 *   missing: { topic: string, hint: string }[], thresholds: { name: string, value: number | null }[] }} Diagnosis
 */

export {};
