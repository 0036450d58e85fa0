// The HTTP API. Paths are given without /api/v1.
import { address, curlCommand } from './address.js';
import { token } from './token.js';

/** @typedef {{ query?: import('./address.js').Query, body?: object, signal?: AbortSignal }} Options */

export class ApiError extends Error {
  /**
   * @param {{ code: string, message: string, hint?: string | null }} error
   * @param {number} status 0 when the server could not be reached.
   */
  constructor({ code, message, hint }, status) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.status = status;
  }
}

const UNREACHABLE = {
  code: 'unreachable',
  message: 'hwscope does not answer',
  hint: 'check that it still runs; after a pulled cable, repeat `adb forward tcp:8080 tcp:8080`',
};

/**
 * @param {string} path
 * @param {Options['query']} [query]
 */
export const apiUrl = (path, query) => `${location.origin}/api/v1${address(path, query)}`;

/**
 * @param {string} path
 * @param {Options['query']} [query]
 */
export const curlFor = (path, query) => curlCommand(apiUrl(path, query), Boolean(token()));

/**
 * Gives the response of a request that succeeded, or throws an ApiError. A Blob is sent as it is.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
export async function request(method, path, { query, body, signal } = {}) {
  const response = await fetch(apiUrl(path, query), {
    method,
    signal,
    headers: token() ? { Authorization: `Bearer ${token()}` } : {},
    body: body instanceof Blob ? body : body && JSON.stringify(body),
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(UNREACHABLE, 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const unexplained = { code: 'failed', message: `the server answered ${response.status}` };
  throw new ApiError(answer?.error ?? unexplained, response.status);
}

/**
 * The same, giving the answer's JSON.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function api(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

/**
 * @param {string} path
 * @param {Options['query']} [query]
 * @param {AbortSignal} [signal]
 */
export const get = (path, query, signal) => api('GET', path, { query, signal });
