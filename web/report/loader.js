// Starts an HTML report. The modules that it carries become blob URLs, which cannot resolve relative imports.

/** @type {Record<string, string>} By path. */
const sources = JSON.parse(document.getElementById('modules')?.textContent ?? '{}');
/** @type {Record<string, string>} */
const urls = {};

/**
 * @param {string} path
 * @returns {string}
 */
function urlOf(path) {
  const link = (/** @type {string} */ relative) => urlOf(new URL(relative, `file://${path}`).pathname);
  const linked = () => sources[path].replace(/(?<=^(?:import|export|\})[^;']*')\.[^']+\.js(?=';$)/gm, link);
  return (urls[path] ??= URL.createObjectURL(new Blob([linked()], { type: 'text/javascript' })));
}

await import(urlOf('/report/report.js'));

export {};
