// The kinds of argument that many file operations take.

import { loadBuiltin } from 'gyre:boot/loader';
import { invalidArgType, invalidArgValue } from 'gyre:internal/errors';
import { requireInt32, requireOptionalSignal } from 'gyre:internal/validate';
import * as constants from 'gyre:native/fs';

/** @typedef {string | Uint8Array} Path */
/** @typedef {Record<string, any>} Options */

/** @type {Options} */
const NO_OPTIONS = Object.freeze(Object.create(null));

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

/** @type {Map<unknown, number>} */
const FLAGS = new Map();
for (const [names, flags] of Object.entries({
  r: O_RDONLY,
  'rs sr': O_RDONLY | O_SYNC,
  w: O_WRONLY | O_CREAT | O_TRUNC,
  'wx xw': O_WRONLY | O_CREAT | O_TRUNC | O_EXCL,
  a: O_WRONLY | O_CREAT | O_APPEND,
  'ax xa': O_WRONLY | O_CREAT | O_APPEND | O_EXCL,
  'as sa': O_WRONLY | O_CREAT | O_APPEND | O_SYNC,
})) {
  for (const name of names.split(' ')) {
    FLAGS.set(name, flags).set(`${name}+`, (flags & ~O_WRONLY) | O_RDWR);
  }
}

/**
 * @param {any} value
 * @param {string} [name]
 * @returns {Path}
 */
export function toPath(value, name = 'path') {
  let path = value;
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    const urls = loadBuiltin('gyre:url/file');
    if (!urls.isURL(path)) throw invalidArgType(name, ['string', 'Buffer', 'URL'], path);
    path = urls.fileURLToPath(path);
  }
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @param {any} value A path or a descriptor. */
export const toFile = (value) =>
  typeof value === 'number' && value === (value | 0) ? value : toPath(value);

/** @param {any} value */
export function toFlags(value) {
  if (typeof value === 'number') {
    requireInt32(value, 'flags');
    return value;
  }
  const flags = FLAGS.get(value ?? 'r');
  if (flags === undefined) throw invalidArgValue('flags', value);
  return flags;
}

/** @param {unknown} encoding */
export const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/**
 * @param {any} value Options, or just their encoding.
 * @returns {Options}
 */
export function toOptions(value) {
  if (value === undefined || value === null || typeof value === 'function') return NO_OPTIONS;
  if (typeof value !== 'string' && typeof value !== 'object') {
    throw invalidArgType('options', ['string', 'Object'], value);
  }
  const options = typeof value === 'string' ? { encoding: value } : value;
  const { encoding } = options;
  if (encoding && !isUtf8(encoding) && encoding !== 'buffer') {
    if (!loadBuiltin('gyre:buffer/encodings').normalizeEncoding(encoding)) {
      throw invalidArgValue('encoding', encoding, 'is invalid encoding');
    }
  }
  requireOptionalSignal(options.signal, 'options.signal');
  return options;
}
