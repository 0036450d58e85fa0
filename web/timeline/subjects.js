// Which series belong together, and what to call them. The order here is the order on the page.

export const SUBJECTS = [
  'Frames',
  'GPU',
  'CPU',
  'App',
  'Program',
  'Frames in detail',
  'Memory',
  'Heat and power',
  'GPU in detail',
  'System',
  'Formulas',
];

/** @type {[RegExp, string][]} The first that matches a series' name gives its subject. */
const SUBJECT_OF = [
  [/^frame\.(fps|time)$/, 'Frames'],
  [/^frame\./, 'Frames in detail'],
  [/^gpu\.(util|freq|bandwidth|Mali(\w+Queue|ALU|LS|Var|Tex)Util|MaliExtBus..BPS)/, 'GPU'],
  [/^gpu\./, 'GPU in detail'],
  [/^(cpu\.|sys\.cpu_)/, 'CPU'],
  [/^app\./, 'App'],
  [/^(prog|wall|cl)\./, 'Program'],
  [/^sys\.(mem_|bus_)/, 'Memory'],
  [/^sys\.(temp|cooling|thermal|power|energy|battery)/, 'Heat and power'],
  [/^user\./, 'Formulas'],
];

/** @param {string} name */
export const subjectOf = (name) => SUBJECT_OF.find(([pattern]) => pattern.test(name))?.[1] ?? 'System';

/** @type {[RegExp, string][]} Series that match one row, and have one unit, share a chart of that title. */
export const KNOWN_CHARTS = [
  [/^frame\.fps$/, 'Frame rate'],
  [/^frame\.time$/, 'Frame time'],
  [/^frame\.(big_)?jank$/, 'Jank'],
  [/^frame\.stutter$/, 'Stutter'],
  [/^frame\.gpu_cycles$/, 'GPU cycles per frame'],
  [/^frame\.gpu_bytes$/, 'GPU bytes per frame'],
  [/^frame\.cpu_time$/, 'CPU time per frame'],
  [/^frame\.energy$/, 'Energy per frame'],
  [/^gpu\.util$/, 'GPU utilisation'],
  [/^gpu\.Mali\w+QueueUtil$/, 'GPU queues'],
  [/^gpu\.Mali(ALU|LS|Var|Tex)Util$/, 'Shader units'],
  [/^gpu\.(bandwidth|MaliExtBus(Rd|Wr)BPS)$/, 'GPU bandwidth'],
  [/^gpu\.MaliExtBus(Rd|Wr)StallRate$/, 'GPU memory stalls'],
  [/^gpu\.freq(_cap)?$/, 'GPU clock'],
  [/^gpu\.mem_used$/, 'GPU memory'],
  [/^gpu\.MaliFragOverdraw$/, 'Overdraw'],
  [/^gpu\.MaliGeom(Visible|SampleCull)Rate$/, 'Culling'],
  [/^gpu\.MaliGeomPosShadThreadPerPrim$/, 'Positions per primitive'],
  [/^gpu\.MaliGPUActiveCy$/, 'GPU active cycles'],
  [/^gpu\.MaliGPUIRQUtil$/, 'GPU interrupts'],
  [/^sys\.cpu_util$/, 'CPU utilisation'],
  [/^sys\.cpu_freq(_cap)?$/, 'CPU clock'],
  [/^cpu\.ipc$/, 'Instructions per cycle'],
  [/^cpu\.topdown_/, 'Top-down'],
  [/^cpu\.\w+_mpki$/, 'Misses per 1000 instructions'],
  [/^cpu\.\w+_miss_rate$/, 'Miss rates'],
  [/^cpu\.cycles$/, 'CPU cycles'],
  [/^cpu\.instructions$/, 'Instructions'],
  [/^cpu\.context-switches$/, 'Context switches'],
  [/^cpu\.cpu-migrations$/, 'Migrations'],
  [/^cpu\.page-faults$/, 'Page faults'],
  [/^app\.(cpu_util|busiest_thread)$/, 'App CPU'],
  [/^app\.cpu_time$/, 'App CPU time'],
  [/^app\.rss$/, 'App memory'],
  [/^app\.threads$/, 'Threads'],
  [/^sys\.mem_(used|available)$/, 'Memory'],
  [/^sys\.bus_freq$/, 'Memory bus clock'],
  [/^sys\.temp$/, 'Temperature'],
  [/^sys\.power$/, 'Power'],
  [/^sys\.cooling$/, 'Cooling'],
  [/^sys\.thermal_status$/, 'Thermal status'],
  [/^sys\.pressure_/, 'Pressure stalls'],
];

/**
 * A series' row of KNOWN_CHARTS, or -1.
 * @param {string} name
 */
export const knownRowOf = (name) => KNOWN_CHARTS.findIndex(([pattern]) => pattern.test(name.split('@')[0]));

/**
 * Lower comes first.
 * @param {string} name
 */
export const rankOf = (name) =>
  SUBJECTS.indexOf(subjectOf(name)) * 1000 + (knownRowOf(name) < 0 ? 999 : knownRowOf(name));

/** The headline tiles: the first few of these that there are. */
export const HEADLINES = [
  ['frame.fps', 'Frame rate'],
  ['gpu.util', 'GPU'],
  ['sys.cpu_util', 'CPU'],
  ['gpu.bandwidth', 'GPU bandwidth'],
  ['sys.temp', 'Temperature'],
  ['sys.power', 'Power'],
  ['cpu.ipc', 'IPC'],
  ['app.cpu_util', 'App CPU'],
  ['app.rss', 'App memory'],
  ['sys.mem_used', 'Memory used'],
  ['cpu.context-switches', 'Context switches'],
  ['cpu.page-faults', 'Page faults'],
];
