// Addresses of the form PATH?QUERY, as the API and the URL's hash both use.

/** @typedef {Record<string, string | number | boolean | string[] | number[] | null | undefined>} Query */

/**
 * Leaves out what is empty, and keeps the punctuation of series names readable.
 * @param {string} path
 * @param {Query} [query]
 */
export function address(path, query = {}) {
  const pairs = Object.entries(query)
    .filter(([, value]) => value != null && value !== false && String(value) !== '')
    .map(([key, value]) => `${encode(key)}=${encode(String(value))}`);
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

/** @param {string} text */
const encode = (text) => encodeURIComponent(text).replace(/%(2C|40|2F|3A)/g, decodeURIComponent);

/** @param {string} hash A + in it is a plus, as people type it in a formula or a rule. */
export function parseHash(hash) {
  const [path, ...query] = hash.replace(/^#/, '').split('?');
  const params = new URLSearchParams(query.join('?').replaceAll('+', '%2B'));
  return { path: path.replace(/\/+$/, '') || '/', params };
}

/**
 * A hash with some parameters changed. The others stay as they are, repeated ones too.
 * @param {string} hash
 * @param {Query} changes An empty value removes its key.
 */
export function changedHash(hash, changes) {
  const { path, params } = parseHash(hash);
  const keys = new Set([...params.keys(), ...Object.keys(changes)]);
  const pairs = [...keys].flatMap((key) =>
    (key in changes ? [changes[key]] : params.getAll(key)).map((value) => address('', { [key]: value }).slice(1)),
  );
  return `#${[path, pairs.filter(Boolean).join('&')].filter(Boolean).join('?')}`;
}

/** @type {(params: URLSearchParams, key: string) => boolean} */
export const flagParam = (params, key) => !/^\s*(0|false|no|off)\s*$/i.test(params.get(key) ?? 'no');

/** @type {(params: URLSearchParams, key: string) => string[]} */
export const listParam = (params, key) => params.getAll(key).flatMap(splitList);

/**
 * Splits on commas as the server does: not inside brackets, braces or pmu/.../.
 * @param {string | null | undefined} list
 */
export function splitList(list) {
  const items = [''];
  let depth = 0;
  for (const [piece] of (list ?? '').matchAll(/\/[\w-]+=[^/]*\/|[^]/g)) {
    if (piece === '(' || piece === '{') depth++;
    if (piece === ')' || piece === '}') depth--;
    if (piece === ',' && depth <= 0) items.push('');
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/**
 * A command that fetches `url`. The token stays out of it, since commands get pasted into chats and scripts.
 * @param {string} url
 * @param {boolean} needsToken
 */
export function curlCommand(url, needsToken) {
  const header = needsToken ? ' -H "Authorization: Bearer $HWSCOPE_TOKEN"' : '';
  return `curl${header} '${url.replaceAll("'", '%27')}'`;
}
