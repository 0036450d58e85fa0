// The HTTP API. Paths are given without /api/v1.
import { address, curlCommand } from './address.js';
import { setConnection } from './connection.js';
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

const UNREACHABLE = { code: 'unreachable', message: 'hwscope does not answer' };

/** @param {unknown} error Whether asking again later may help, once the server is back or has its token. */
export const isConnectionError = (error) => error instanceof ApiError && (error.status === 0 || error.status === 401);

/** @param {unknown} error Whether the server found fault with what was asked, so that asking again cannot help. */
export const isRefusal = (error) => error instanceof ApiError && [400, 404, 413, 422].includes(error.status);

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
  const sent = token();
  const response = await fetch(apiUrl(path, query), {
    method,
    signal,
    headers: sent ? { Authorization: `Bearer ${sent}` } : {},
    body: body instanceof Blob ? body : body && JSON.stringify(body),
  }).catch((error) => {
    if (signal?.aborted) throw error;
    setConnection('lost');
    throw new ApiError(UNREACHABLE, 0);
  });
  if (sent === token()) setConnection(response.status === 401 ? 'unauthorized' : 'up');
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

/** Finds out how the connection stands. A WebSocket that fails does not say why. */
export const checkConnection = () => get('/sessions', {}, AbortSignal.timeout(5000)).then(() => {}, timedOut);

/** @param {Error} error */
const timedOut = (error) => error.name === 'TimeoutError' && setConnection('lost');
