import { apiUrl, request } from '../core/api.js';
import { token } from '../core/token.js';
import { h } from './dom.js';

/**
 * @param {Blob} blob
 * @param {string} fileName
 */
export function save(blob, fileName) {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saves an answer of the API under the name that the server gives it. A link streams to disk, but cannot carry
 * the token.
 * @param {string} path
 * @param {import('../core/address.js').Query} query
 */
export async function download(path, query) {
  if (!token()) return h('a', { href: apiUrl(path, query), download: true }).click();
  const response = await request('GET', path, { query });
  const name = response.headers.get('content-disposition')?.match(/filename="([^"]+)"/)?.[1];
  save(await response.blob(), name ?? 'hwscope');
}
