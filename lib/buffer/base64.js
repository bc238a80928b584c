// The web's `atob` and `btoa`.

import { loadBuiltin } from 'gyre:boot/loader';
import { BASE64, LATIN1 } from 'gyre:buffer/encodings';
import { fromText } from 'gyre:buffer/text';
import { missingArgs } from 'gyre:internal/errors';
import { decode, decodeStrictBase64, isLatin1 } from 'gyre:native/buffer';

const WRONG_LENGTH = 2;

/** @param {string} [message] */
function invalidCharacter(message = 'Invalid character') {
  return new (loadBuiltin('gyre:web/dom_exception').DOMException)(message, 'InvalidCharacterError');
}

/**
 * @param {unknown} input
 * @param {number} argumentCount
 */
function toBytes(input, argumentCount) {
  if (argumentCount === 0) throw missingArgs('input');
  const text = `${input}`;
  if (!isLatin1(text)) throw invalidCharacter();
  return fromText(text, LATIN1);
}

/** @param {unknown} input */
export function btoa(input) {
  // biome-ignore lint/complexity/noArguments: `undefined` is an input, and the length must be 1.
  const bytes = toBytes(input, arguments.length);
  return decode(bytes, BASE64, 0, bytes.length);
}

/**
 * @param {unknown} input
 * @returns {string}
 */
export function atob(input) {
  // biome-ignore lint/complexity/noArguments: as above.
  const decoded = decodeStrictBase64(toBytes(input, arguments.length));
  if (typeof decoded === 'string') return decoded;
  throw decoded === WRONG_LENGTH
    ? invalidCharacter('The string to be decoded is not correctly encoded.')
    : invalidCharacter();
}
