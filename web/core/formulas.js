// The user's formulas, each written NAME=FORMULA, which define the series user.NAME.

/** @param {string} name As the server compares names. */
export const fold = (name) => name.toLowerCase().replaceAll('-', '_');

/** @param {string} item */
export const isFormula = (item) => /^[\w.-]+\s*=/.test(item);

/** @param {string} text A formula, or the name of its series. */
export const formulaKey = (text) => fold(text.split(/[=@]/)[0].trim()).replace(/^user\./, '');

/**
 * The formulas that these series need: their own, and those that these use in turn.
 * @param {string[]} names
 * @param {string[]} formulas
 */
export function formulasFor(names, formulas) {
  const needed = new Set(formulas.filter((formula) => names.some((name) => defines(formula, name))));
  for (const user of needed) {
    const text = fold(user.slice(user.indexOf('=')));
    // A minus folds to "_" too, so this can find a formula too many, which does no harm.
    const mentions = (/** @type {string} */ key) =>
      new RegExp(`(?<![a-z\\d])${key.replaceAll('.', '\\.')}(?![a-z\\d])`).test(text);
    for (const other of formulas) if (mentions(formulaKey(other))) needed.add(other);
  }
  return [...needed];
}

/** @type {(formula: string, name: string) => boolean} */
const defines = (formula, name) => `user.${formulaKey(formula)}` === fold(name.split('@')[0]);

/**
 * How to ask the server for these series, when it does not know the formulas.
 * @param {string[]} names
 * @param {string[]} formulas
 */
export const itemsFor = (names, formulas) => [
  ...names.filter((name) => name.includes('@') || !formulas.some((formula) => defines(formula, name))),
  ...formulasFor(names, formulas),
];
