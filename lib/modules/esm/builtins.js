// Builtins as ES modules. An export behind a getter, such as `process.stdin`, may be costly or have
// effects, so it is read only when an importer can see it.

import { requireBuiltin } from 'gyre:modules/builtin_modules';
import { evaluate, link, setExport, synthesize } from 'gyre:native/es_modules';

/** @typedef {import('gyre:modules/esm/records').ModuleRecord} ModuleRecord */
/** @typedef {{ exports: any, names: string[], unread: Set<string> }} Builtin */

/** @type {Map<ModuleRecord, Builtin>} */
const builtins = new Map();

/** Looks back from a specifier for a declaration that names all that it takes. */
const NAMING_CLAUSE = /(?<=\b(?:import|export)\s*(?:[\w$]+\s*,?\s*)?(\{[\w$\s,]*\}\s*)?from\s*)/y;

/** @param {string} url */
export function builtinRecord(url) {
  const exports = requireBuiltin(url);
  const names = Object.keys(exports).filter((name) => name !== 'default');
  const unread = new Set(
    names.filter((name) => Object.getOwnPropertyDescriptor(exports, name)?.get),
  );
  const id = synthesize(url, ['default', ...names], () => setExport(id, 'default', exports));
  link(id);
  evaluate(id);
  /** @type {ModuleRecord} */
  const record = { id, url, format: 'builtin' };
  const builtin = { exports, names, unread };
  builtins.set(record, builtin);
  copyExports(record, builtin);
  return record;
}

/**
 * @param {ModuleRecord} record
 * @param {Builtin} builtin
 */
function copyExports({ id }, { exports, names, unread }) {
  for (const name of names) {
    if (!unread.has(name)) setExport(id, name, exports[name]);
  }
}

/**
 * Gives values to the lazy exports that an importer may use, or with no importer, to all.
 * @param {ModuleRecord} record
 * @param {string} [specifier]
 * @param {string} [source] The importer's.
 */
export function revealExports(record, specifier, source) {
  const builtin = builtins.get(record);
  if (builtin === undefined || builtin.unread.size === 0) return;
  const wanted = specifier && source ? namesImported(specifier, source) : undefined;
  for (const name of wanted ?? builtin.unread) {
    if (builtin.unread.delete(name)) setExport(record.id, name, builtin.exports[name]);
  }
}

/**
 * Undefined unless every mention of the specifier is a declaration that lists its names.
 * @param {string} specifier
 * @param {string} source
 */
function namesImported(specifier, source) {
  /** @type {string[] | undefined} */
  let names;
  for (let at = source.indexOf(specifier); at !== -1; at = source.indexOf(specifier, at + 1)) {
    const quote = source[at - 1];
    if ((quote !== "'" && quote !== '"') || source[at + specifier.length] !== quote) continue;
    NAMING_CLAUSE.lastIndex = at - 1;
    const clause = NAMING_CLAUSE.exec(source);
    if (clause === null) return undefined;
    names ??= [];
    names.push(...(clause[1]?.match(/[\w$]+/g) ?? []));
  }
  return names;
}

export function syncBuiltinESMExports() {
  for (const [record, builtin] of builtins) copyExports(record, builtin);
}
