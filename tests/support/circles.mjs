// Finding source files that depend on each other. A file depends on those that it includes or imports, and a .c file
// also on those whose functions and tables it names.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const withoutText = (code) => code.replace(/\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'/g, ' ');
const DEFINITION = /^(?!static|typedef|enum)(?:\w[^\n(;=]*[ *])?(\w+)(?:\([^;{}]*\)\n{|(?:\[\w*\])? =)/gm;
const PRIVATE = /^static [^(;=[]*?(\w+)(?:[([]| =)/gm;
/** A registry lists the parts that are built on the code that walks it. */
const REGISTRIES = ['sampler/core/registry.c', 'server/cli/registry.c'];

function dependencies(files) {
  const known = new Set(files);
  const edges = new Map();
  const depend = (from, to) => from !== to && edges.set(from, (edges.get(from) ?? new Set()).add(to));
  const sources = files.filter((file) => /\.([ch]|js)$/.test(file) && !file.includes('/examples/'));
  const codes = new Map(sources.map((file) => [file, readFileSync(file, 'utf8')]));
  const homes = new Map();
  for (const [file, code] of codes)
    if (file.endsWith('.c') && !REGISTRIES.includes(file))
      for (const [, name] of withoutText(code).matchAll(DEFINITION)) homes.set(name, file);

  for (const [file, code] of codes) {
    const roots = [dirname(file), file.split('/')[0], 'sampler/include', 'storage/include'];
    for (const [, path] of code.matchAll(/^(?:#include "|import [^']*')([^"']+)/gm)) {
      const found = roots.map((root) => join(root, path)).find((one) => known.has(one));
      if (found) depend(file, found);
    }
    if (!file.endsWith('.c')) continue;
    const own = new Set([...code.matchAll(PRIVATE)].map(([, name]) => name));
    for (const [name] of withoutText(code).matchAll(/(?<![\w.>])\w+/g))
      if (homes.has(name) && !own.has(name) && (file.startsWith('server/') || homes.get(name).startsWith(roots[1])))
        depend(file, homes.get(name));
  }
  return edges;
}

function reachedFrom(edges, start) {
  const reached = new Set(edges.get(start));
  for (const file of reached) for (const next of edges.get(file) ?? []) reached.add(next);
  return reached;
}

/** Each group of files that all reach each other. */
export function circles(files) {
  const edges = dependencies(files);
  const reach = new Map([...edges.keys()].map((file) => [file, reachedFrom(edges, file)]));
  const groups = [...reach].map(([file, reached]) => [...reached].filter((other) => reach.get(other)?.has(file)).sort());
  return [...new Map(groups.filter((group) => group.length > 1).map((group) => [group[0], group])).values()];
}
