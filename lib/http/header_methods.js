// The methods of OutgoingMessage that deal with its headers and trailers.

import { headersSent, invalidCharacter } from 'gyre:http/errors';
import {
  forEachField,
  hasInvalidCharacter,
  keyOfName,
  validateHeaderName,
  validateHeaderValue,
} from 'gyre:http/fields';
import { kFields, kIsRelaxed, kUniqueKeys } from 'gyre:http/head';
import { invalidArgType } from 'gyre:internal/errors';
import { requireString } from 'gyre:internal/validate';

/**
 * @param {any} message
 * @returns {Iterable<[string, [string, any]]>}
 */
const entriesOf = (message) => message[kFields] ?? [];

/** @param {unknown} name */
function keyToFind(name) {
  requireString(name, 'name');
  return name.toLowerCase();
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
export const headerMethods = {
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    const key = keyOfName(name);
    validateHeaderValue(name, value, this[kIsRelaxed]);
    this[kFields] ??= new Map();
    this[kFields].set(key, [name, value]);
    return this;
  },

  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    const isMap = typeof headers?.keys === 'function' && typeof headers.get === 'function';
    if (!isMap) throw invalidArgType('headers', ['Headers', 'Map'], headers);
    // `Headers` gives each cookie as an entry of its own.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  },

  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    const field = this[kFields]?.get(keyOfName(name));
    if (field === undefined) return this.setHeader(name, value);
    validateHeaderValue(name, value, this[kIsRelaxed]);
    field[1] = [field[1], value].flat();
    return this;
  },

  getHeader(name) {
    const key = keyToFind(name);
    return this[kFields]?.get(key)?.[1];
  },

  hasHeader(name) {
    const key = keyToFind(name);
    return this[kFields]?.has(key) ?? false;
  },

  getHeaderNames() {
    return Array.from(entriesOf(this), ([key]) => key);
  },

  getRawHeaderNames() {
    return Array.from(entriesOf(this), ([, [name]]) => name);
  },

  getHeaders() {
    const headers = Object.create(null);
    for (const [key, [, value]] of entriesOf(this)) headers[key] = value;
    return headers;
  },

  removeHeader(name) {
    const key = keyToFind(name);
    if (this._header) throw headersSent('remove');
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    this[kFields]?.delete(key);
  },

  _renderHeaders() {
    if (this._header) throw headersSent('render');
    return Object.fromEntries(Array.from(entriesOf(this), ([, field]) => field));
  },

  addTrailers(trailers) {
    if (trailers == null) throw new TypeError('Cannot convert undefined or null to object');
    this._trailer = '';
    forEachField(trailers, addTrailer, this);
  },
};

/**
 * @param {any} message
 * @param {string} name
 * @param {unknown} value
 */
function addTrailer(message, name, value) {
  validateHeaderName(name, 'Trailer name');
  const values = [value].flat().map((item) => `${item}`);
  const isJoined = message[kUniqueKeys]?.has(name.toLowerCase());
  for (const text of isJoined ? [values.join('; ')] : values) {
    if (hasInvalidCharacter(text, message[kIsRelaxed])) {
      throw invalidCharacter('trailer content', name);
    }
    message._trailer += `${name}: ${text}\r\n`;
  }
}
