// The modules that scripts can import by a Node name: lib/node/NAME.js, by its default export.

import { loadBuiltin } from 'gyre:boot/loader';
import { listBuiltins } from 'gyre:native/builtins';

const PREFIX = 'gyre:node/';

export const builtinNames = new Set(
  listBuiltins()
    .filter((specifier) => specifier.startsWith(PREFIX))
    .map((specifier) => specifier.slice(PREFIX.length)),
);

/** @param {string} id With or without `node:`. */
export function requireBuiltin(id) {
  return loadBuiltin(PREFIX + id.replace(/^node:/, '')).default;
}
