// The API's documents, as far as the pages read them. Times are ms from the start; null is "not measured".

/**
 * @typedef {{ from: number, to: number }} Range
 * @typedef {{ t: number[], value: (number | null)[], min: (number | null)[], max: (number | null)[] }} Columns
 *   Each point covers the time from the point before to its own `t`.
 * @typedef {{ message: string, hint?: string | null }} Message
 * @typedef {{ pid?: number, app?: string, cgroup?: string }} Target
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

export {};
