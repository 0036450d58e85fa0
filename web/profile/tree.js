// Call trees: reading, adding up, turning round and comparing them.

/**
 * @typedef {{ name: string, module: string }} Named
 * @typedef {Named & { self: number, total: number }} Weighed In ms, or in events.
 * @typedef {Weighed & { children: Call[], other?: number }} Call `other` is its total in the tree that it is held against.
 *
 * @typedef {object} Profile
 * @property {string} kind cpu or wait
 * @property {string[]} kinds Those recorded.
 * @property {string | null} event What is counted, if not time.
 * @property {number} samples
 * @property {number | null} cut_short
 * @property {number} lost
 * @property {string | null} reason Why it is empty.
 * @property {{ tid: number, name: string, total: number }[]} threads
 * @property {Weighed[]} functions
 * @property {Call} tree
 */

/**
 * The API names a weight by its unit, as in total_ms or total_events.
 * @param {any} answer
 * @returns {Profile}
 */
export function profileFrom(answer) {
  const unit = answer.event ? 'events' : 'ms';
  const weighed = (/** @type {any} */ one) => ({ ...one, self: one[`self_${unit}`], total: one[`total_${unit}`] });
  /** @type {(node: any) => Call} */
  const call = (node) => ({ ...weighed(node), children: node.children.map(call) });
  const [threads, functions] = [answer.threads.map(weighed), answer.functions.map(weighed)];
  return {
    ...answer,
    lost: answer[`lost_stacks_${unit}`],
    threads,
    functions,
    tree: answer.tree ? call(answer.tree) : emptyCall(ALL),
  };
}

const ALL = { name: 'all', module: '' };

/** @param {Named} named Two modules can have a function of one name. */
export const keyOf = ({ name, module }) => `${module}\n${name}`;

/** @type {(named: Named) => Call} */
const emptyCall = ({ name, module }) => ({ name, module, self: 0, total: 0, children: [] });

/** @type {WeakMap<Call, Map<string, Call>>} */
const childrenByKey = new WeakMap();

/** @type {(parent: Call, named: Named) => Call} Makes it if there is none. For trees being built. */
function childOf(parent, named) {
  const known = childrenByKey.get(parent) ?? new Map();
  childrenByKey.set(parent, known);
  if (!known.has(keyOf(named))) parent.children.push(known.set(keyOf(named), emptyCall(named)).get(keyOf(named)));
  return known.get(keyOf(named));
}

/** @param {Call} call */
function sorted(call) {
  call.children.sort((a, b) => b.total - a.total).forEach(sorted);
  return call;
}

/** @param {{ tree: Call, factor: number }[]} parts */
export function sumOf(parts) {
  /** @type {(sum: Call, call: Call, factor: number) => void} */
  function add(sum, call, factor) {
    sum.self += call.self * factor;
    sum.total += call.total * factor;
    for (const child of call.children) add(childOf(sum, child), child, factor);
  }
  const sum = emptyCall(ALL);
  for (const { tree, factor } of parts) add(sum, tree, factor);
  return sorted(sum);
}

/**
 * A function at the root, and under it those that called it. A recursive one counts once, at its outermost call.
 * @param {Call} tree
 * @param {Named} callee
 */
export function callersOf(tree, callee) {
  const root = emptyCall(callee);
  /** @type {Call[]} */
  const path = [];
  /** @param {Call} call */
  function visit(call) {
    if (keyOf(call) !== keyOf(callee)) {
      path.push(call);
      call.children.forEach(visit);
      return void path.pop();
    }
    root.total += call.total;
    path.reduceRight((parent, caller) => {
      const child = childOf(parent, caller);
      child.total += call.total;
      return child;
    }, root);
  }
  tree.children.forEach(visit);
  return sorted(root);
}

/** @type {(call: Call, other: Call | undefined) => Call} */
export function heldAgainst(call, other) {
  const others = new Map(other?.children.map((child) => [keyOf(child), child]));
  const children = call.children.map((child) => heldAgainst(child, others.get(keyOf(child))));
  return { ...call, other: other?.total ?? 0, children };
}

/** @param {string} typed Matches a part of a function's or module's name, in any case. */
export function matcher(typed) {
  const text = typed.trim().toLowerCase();
  return (/** @type {Named} */ { name, module }) => text !== '' && `${name} ${module}`.toLowerCase().includes(text);
}

/** @type {(call: Call, matches: (named: Named) => boolean) => number} Each stack counts once. */
export const matchedWeight = ({ children }, matches) =>
  children.reduce((sum, child) => sum + (matches(child) ? child.total : matchedWeight(child, matches)), 0);
