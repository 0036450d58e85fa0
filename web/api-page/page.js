// The API page, made from openapi.json.
import { curlCommand } from '../core/address.js';
import { get } from '../core/api.js';
import { token } from '../core/token.js';
import { button, fill, h, table } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';
import { copy } from '../ui/notices.js';
import { curlOptions, examplePath, operationsOf, outline, resolve } from './description.js';

/**
 * @typedef {import('./description.js').Part} Part
 * @typedef {import('./description.js').Operation} Operation
 */

const SHOWN_CHARACTERS = 20_000;

/** @param {string} text */
const withCode = (text) => text.split('`').map((piece, index) => (index % 2 ? h('code', {}, piece) : piece));

/** @param {string} text */
const scrolling = (text) => h('pre', { class: 'api-text', tabindex: 0 }, text);

/** @param {Operation} operation */
function commandFor(operation) {
  const url = location.origin + examplePath(operation);
  if (operation.responses[101]) {
    const offered = token() ? ", ['hwscope', 'token.' + token]" : '';
    return `new WebSocket('${url.replace('http', 'ws')}'${offered}).onmessage = ({ data }) => console.log(data);`;
  }
  return `${curlCommand(url, Boolean(token()))} ${curlOptions(operation)}`.trim();
}

/**
 * The command, and a button that runs it if it only reads JSON.
 * @param {Operation} operation
 */
function example(operation) {
  const command = commandFor(operation);
  const answer = h('div', { 'aria-live': 'polite' });
  async function run() {
    const result = await get(examplePath(operation).replace('/api/v1', '')).catch(({ code, message, hint }) => ({
      error: { code, message, hint },
    }));
    const text = JSON.stringify(result, null, 2);
    fill(answer, scrolling(text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}\n…` : text));
  }
  const runs = operation.method === 'GET' && operation.responses[200]?.content['application/json'];
  return [
    h(
      'div',
      { class: 'api-command' },
      h('pre', { class: 'grow' }, command),
      iconButton('copy', 'Copy the command', () => copy(command)),
      runs && button('Run', run),
    ),
    answer,
  ];
}

/**
 * @param {Part} api
 * @param {string} heading
 * @param {Part} message A request's body or a response.
 */
function messagePart(api, heading, { description = '', content }) {
  const schema = content['application/json']?.schema;
  return [
    h('h3', {}, heading, ' ', h('span', { class: 'muted' }, withCode(description))),
    schema && scrolling(outline(api, schema)),
  ];
}

/**
 * @param {Part} api
 * @param {Operation} operation
 */
function route(api, operation) {
  const { method, path, summary, description, parameters, requestBody, responses } = operation;
  const rows = parameters.map((one) => [
    h('code', {}, one.name),
    outline(api, one.schema),
    [...withCode(one.description), one.required && ' Required.'],
  ]);
  const answers = Object.entries(responses).filter(([status]) => status !== 'default');
  return h(
    'details',
    { class: 'api-route', id: operation.operationId },
    h(
      'summary',
      {},
      h('code', { class: `api-method ${method}` }, method),
      h('code', { class: 'api-path' }, path),
      h('span', { class: 'muted' }, summary),
    ),
    h(
      'div',
      { class: 'stack' },
      description && h('p', {}, withCode(description)),
      example(operation),
      rows.length > 0 && table(`Parameters of ${method} ${path}`, ['Parameter', 'Type', 'Meaning'], rows),
      requestBody && messagePart(api, 'Body', requestBody),
      answers.map(([status, answer]) => messagePart(api, `Answer ${status}`, answer)),
    ),
  );
}

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { signal }) {
  const api = await get('/openapi.json', undefined, signal);
  const operations = operationsOf(api);
  /** @param {Part} tag */
  const section = ({ name }) =>
    h(
      'section',
      { class: 'card' },
      h('h2', {}, name),
      operations.filter(({ tags }) => tags.includes(name)).map((operation) => route(api, operation)),
    );
  root.classList.add('api-page');
  fill(
    root,
    h('h1', {}, 'HTTP API'),
    h('p', {}, api.info.description, ' Made from ', h('code', {}, '/api/v1/openapi.json'), '.'),
    api.tags.map(section),
    h(
      'section',
      { class: 'card stack' },
      h('h2', {}, 'Errors'),
      messagePart(api, 'Answer 4xx or 5xx', resolve(api, api.components.responses.Error)),
    ),
  );
}
