// Fails on an include or import that goes against the directions in docs/architecture.md, and on files
// that depend on each other.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { circles } from './support/circles.mjs';

const core = ['hwscope/', 'core/', 'os/', 'names/'];
const shared = [...core, 'proc/', 'perf/', 'frames/'];
const base = ['hwscope/', 'support/'];
const session = [...base, 'storage/', 'session/'];
const query = [...session, 'query/'];
const answers = [...query, 'compare/', 'diagnosis/', 'explain/', 'export/'];
const measuring = [...query, 'profile/', 'measure/'];
const edge = [...answers, 'profile/', 'measure/', 'live/'].filter((folder) => folder !== 'storage/');

/** The first folder that a file is in decides what it may include. */
const allowed = {
  'sampler/include/': ['hwscope/'],
  'sampler/examples/': ['hwscope/'],
  'sampler/os/': ['hwscope/', 'os/'],
  'sampler/core/': core,
  'sampler/names/': core,
  'sampler/proc/': [...core, 'proc/'],
  'sampler/perf/': [...core, 'proc/', 'perf/'],
  'sampler/frames/': [...core, 'frames/'],
  'sampler/inject/': [...core, 'inject/', 'annotate/'],
  ...Object.fromEntries(
    ['cpu', 'gpu', 'system', 'android', 'annotate', 'stacks', 'sched'].map((source) => [`sampler/${source}/`, [...shared, `${source}/`]]),
  ),
  'storage/': ['storage/', 'records/', 'migration/'],
  'server/support/': base,
  'server/session/': session,
  'server/query/': query,
  'server/compare/': [...query, 'compare/'],
  'server/profile/': [...session, 'profile/'],
  'server/explain/': [...query, 'explain/'],
  'server/diagnosis/': [...query, 'explain/', 'diagnosis/'],
  'server/export/': answers,
  'server/measure/': measuring,
  'server/live/': [...measuring, 'live/'],
  'server/stat/': [...measuring, 'stat/'],
  'server/versus/': [...measuring, 'stat/', 'compare/', 'versus/'],
  'server/check/': [...measuring, 'check/'],
  'server/http/': [...edge, 'http/'],
  'server/cli/': [...edge, 'stat/', 'versus/', 'check/', 'cli/', 'http/server.h'],
  'server/main.c': ['cli/'],
};

/** Only os/ talks to the kernel, but for code that runs inside another program. */
const systemCall = /(?<![\w>.])(?:open|openat|ioctl|mmap|syscall|fopen|opendir|pread|poll|fork|exit|printf)\((?!\))/;
const ownsSystemCalls = /^sampler\/(os|examples|inject|include)\/|^sampler\/annotate\/(annotator|writer)\.c/;

const files = execFileSync('git', ['ls-files', 'sampler', 'storage', 'server', 'web'], { encoding: 'utf8' }).split('\n');
const tracked = new Set(files);
const faults = [];

for (const file of files.filter((name) => /\.[ch]$/.test(name))) {
  const code = readFileSync(file, 'utf8').replace(/\/\*[^]*?\*\//g, '');
  const prefixes = Object.entries(allowed).find(([folder]) => file.startsWith(folder))?.[1] ?? [];
  for (const [, header] of code.matchAll(/^#include "([^"]+)"/gm)) {
    const isNeighbour = !header.includes('/') || (!header.includes('..') && tracked.has(join(dirname(file), header)));
    if (header.includes('..') || !(isNeighbour || prefixes.some((prefix) => header.startsWith(prefix))))
      faults.push(`${file} includes ${header}`);
  }
  if (!file.startsWith('storage/') && !file.includes('/export/') && code.includes('<sqlite3.h>'))
    faults.push(`${file} uses SQLite`);
  if (!file.startsWith('server/http/') && code.includes('<civetweb.h>')) faults.push(`${file} uses civetweb`);
  const call = code.replace(/"(?:[^"\\\n]|\\.)*"/g, '').match(systemCall);
  if (call && file.startsWith('sampler/') && !ownsSystemCalls.test(file)) faults.push(`${file} calls ${call[0]})`);
}

for (const file of files.filter((name) => /^web\/.*\.js$/.test(name)))
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/^import [^']*'([^']+)'/gm))
    if (!path.startsWith('.') || !join(dirname(file), path).startsWith('web/')) faults.push(`${file} imports ${path}`);

faults.push(...circles(files).map((group) => `these depend on each other in a circle: ${group.join(' ')}`));

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
