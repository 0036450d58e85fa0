// Reading an OpenAPI document: its operations, a command for each, and schemas as short outlines.

/**
 * @typedef {Record<string, any>} Part Any object of the document.
 * @typedef {object} Operation
 * @property {string} method
 * @property {string} path
 * @property {string} operationId
 * @property {string[]} tags
 * @property {string} summary
 * @property {string} [description]
 * @property {Part[]} parameters
 * @property {Part} [requestBody]
 * @property {Record<string, Part>} responses
 */

const INDENT = '  ';
const LINE_LENGTH = 90;

/**
 * Follows a $ref, and merges the objects of an allOf into one.
 * @param {Part} api
 * @param {Part} part
 * @returns {Part}
 */
export function resolve(api, part) {
  if (part.$ref) {
    const [, , section, name] = part.$ref.split('/');
    return resolve(api, api.components[section][name]);
  }
  if (!part.allOf) return part;
  return /** @type {Part[]} */ (part.allOf)
    .map((one) => resolve(api, one))
    .reduce((merged, one) => ({
      ...one,
      ...merged,
      required: [...merged.required, ...one.required],
      properties: { ...merged.properties, ...one.properties },
    }));
}

/**
 * @param {Part} api
 * @returns {Operation[]}
 */
export const operationsOf = (api) =>
  Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
      parameters: (operation.parameters ?? []).map((/** @type {Part} */ one) => resolve(api, one)),
    })),
  );

/**
 * The path and query of an operation's example.
 * @param {Operation} operation
 */
export function examplePath({ path, parameters }) {
  const shown = parameters.filter(({ example }) => example !== undefined);
  const query = shown.filter((one) => one.in === 'query').map(({ name, example }) => `${name}=${example}`);
  const filled = path.replace(/{(\w+)}/g, (_, name) => shown.find((one) => one.name === name)?.example);
  return query.length > 0 ? `${filled}?${query.join('&')}` : filled;
}

/**
 * What curl needs besides the URL.
 * @param {Operation} operation
 */
export function curlOptions({ method, requestBody, responses }) {
  const example = requestBody?.content['application/json']?.example;
  return [
    responses[200]?.content['*/*'] && '-o session.hwscope',
    method !== 'GET' && !(method === 'POST' && requestBody) && `-X ${method}`,
    requestBody && (example ? `-d '${JSON.stringify(example)}'` : '--data-binary @session.hwscope'),
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * A schema in the manner of a TypeScript type, with descriptions as comments.
 * @param {Part} api
 * @param {Part} reference
 * @returns {string}
 */
export function outline(api, reference, indent = '') {
  const schema = resolve(api, reference);
  /** @param {Part} one */
  const commented = (one) => `// ${resolve(api, one).description}\n${outline(api, one)}`;
  if (schema.oneOf) return schema.oneOf.map(commented).join('\n\n');
  if (schema.enum) return schema.enum.map((/** @type {string} */ word) => `"${word}"`).join(' | ');
  /** @param {string} type */
  const spelled = (type) => {
    if (type === 'array') return `[${outline(api, schema.items, indent)}]`;
    return type === 'object' ? outlineObject(api, schema, indent) : type;
  };
  return [schema.type].flat().map(spelled).join(' | ');
}

/**
 * @param {Part} api
 * @param {Part} schema
 * @param {string} indent
 */
function outlineObject(api, { properties = {}, required = [], additionalProperties }, indent) {
  const members = Object.entries(properties).map(([name, member]) => {
    const { description } = resolve(api, member);
    const line = `${name}${required.includes(name) ? '' : '?'}: ${outline(api, member, indent + INDENT)}`;
    return description ? line.replace(/$/m, `  // ${description}`) : line;
  });
  if (additionalProperties) members.push('…');
  const short = `{ ${members.join(', ')} }`;
  if (short.length <= LINE_LENGTH && !/\n|\/\//.test(short)) return short;
  return ['{', ...members.map((member) => indent + INDENT + member), `${indent}}`].join('\n');
}
