// What may stand in a header that we send.

import { invalidCharacter } from 'gyre:http/errors';
import { codedError } from 'gyre:internal/errors';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_FIELD_TEXT = /[^\t -~\x80-\xff]/;
const NOT_RELAXED_TEXT = /[\0\r\n\u0100-\uffff]/;

/** @param {any} text */
export const isToken = (text) => TOKEN.test(text);

/** @type {(text: any, isRelaxed?: boolean) => boolean} */
export const hasInvalidCharacter = (text, isRelaxed) =>
  (isRelaxed ? NOT_RELAXED_TEXT : NOT_FIELD_TEXT).test(text);

/** @param {unknown} name */
export const isValidHeaderName = (name) => typeof name === 'string' && isToken(name);

/** @param {unknown} value */
export const isValidHeaderValue = (value) =>
  value !== undefined && typeof value !== 'symbol' && !hasInvalidCharacter(value);

/**
 * @param {unknown} name
 * @param {string} [label]
 */
export function validateHeaderName(name, label) {
  if (isValidHeaderName(name)) return;
  const message = `${label || 'Header name'} must be a valid HTTP token ["${String(name)}"]`;
  throw codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', message);
}

/**
 * @param {unknown} name
 * @param {unknown} value
 * @param {boolean} [isRelaxed] Allows control characters that cannot end a line.
 */
export function validateHeaderValue(name, value, isRelaxed) {
  if (typeof value === 'number') return;
  if (value === undefined) {
    const message = `Invalid value "undefined" for header "${name}"`;
    throw codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', message);
  }
  if (hasInvalidCharacter(value, isRelaxed)) throw invalidCharacter('header content', name);
}

/** @type {Map<unknown, string>} A program sends the same few names over and over. */
const knownKeys = new Map();
const MOST_KNOWN_KEYS = 512;

/**
 * Validates a name, and returns it in lower case.
 * @param {any} name
 * @returns {string}
 */
export function keyOfName(name) {
  const known = knownKeys.get(name);
  if (known !== undefined) return known;
  validateHeaderName(name);
  if (knownKeys.size === MOST_KNOWN_KEYS) knownKeys.clear();
  const key = name.toLowerCase();
  knownKeys.set(name, key);
  return key;
}

/**
 * Visits headers given as an object, a list of pairs, or a flat list of names and values.
 * @template T
 * @param {any} headers
 * @param {(target: T, name: any, value: any) => void} visit
 * @param {T} target
 */
export function forEachField(headers, visit, target) {
  if (!Array.isArray(headers)) {
    for (const name of Object.keys(headers)) visit(target, name, headers[name]);
  } else if (Array.isArray(headers[0])) {
    for (const [name, value] of headers) visit(target, name, value);
  } else {
    for (let i = 0; i < headers.length; i += 2) visit(target, headers[i], headers[i + 1]);
  }
}

/** @param {unknown} names The `uniqueHeaders` option. */
export const toUniqueKeys = (names) =>
  Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null;
