// Holding a value against a schema of openapi.json. Stricter than JSON Schema: a member that the schema does not
// name is a fault, unless it has additionalProperties.
import { resolve } from '../../web/api-page/description.js';

function hasType(value, type) {
  if (type === 'integer') return Number.isInteger(value);
  return type === (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}

/** Every way in which `value` differs from the schema, in words. */
export function faults(api, reference, value, at = '') {
  const schema = resolve(api, reference);
  if (schema.oneOf) {
    const attempts = schema.oneOf.map((one) => faults(api, one, value, at));
    return attempts.sort((a, b) => a.length - b.length)[0];
  }
  if (![schema.type].flat().some((type) => hasType(value, type)) || schema.enum?.includes(value) === false)
    return [`${at} is ${JSON.stringify(value)?.slice(0, 60)}, not ${schema.enum ?? schema.type}`];
  if (hasType(value, 'array')) return [...new Set(value.flatMap((item) => faults(api, schema.items, item, `${at}[]`)))];
  if (!hasType(value, 'object')) return [];
  const missing = (schema.required ?? []).filter((key) => !(key in value)).map((key) => `${at}.${key} is missing`);
  return missing.concat(
    Object.entries(value).flatMap(([key, member]) => {
      const described = schema.properties?.[key] ?? schema.additionalProperties;
      if (described === true) return [];
      return described ? faults(api, described, member, `${at}.${key}`) : [`${at}.${key} is not described`];
    }),
  );
}
