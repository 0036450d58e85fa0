// What is asked of a comparison, as the URL, the page's form and the API each spell it.
import { address, flagParam } from '../core/address.js';

export const KEYS = /** @type {const} */ ([
  'base',
  'new',
  'series',
  'per',
  'from',
  'to',
  'scene',
  'scenes',
  'paired',
  'fail_if',
]);
export const FLAGS = /** @type {const} */ (['scenes', 'paired']);

/** @typedef {Record<typeof KEYS[number], string>} Question `fail_if` holds all the rules, with semicolons between. */

/** @param {string[]} typed */
const rulesOf = (typed) => typed.flatMap((text) => text.split(';').map((rule) => rule.trim())).filter(Boolean);

/** @type {(params: URLSearchParams) => Question} */
export const questionFrom = (params) =>
  /** @type {Question} */ ({
    ...Object.fromEntries(KEYS.map((key) => [key, params.getAll(key).join().trim()])),
    ...Object.fromEntries(FLAGS.map((key) => [key, flagParam(params, key) ? 'true' : ''])),
    fail_if: rulesOf(params.getAll('fail_if')).join('; '),
  });

/** @param {Question} question */
export const pathFor = ({ fail_if: rules, ...rest }) =>
  address('/compare', rest) +
  rulesOf([rules])
    .map((rule) => `&fail_if=${encodeURIComponent(rule)}`)
    .join('');
