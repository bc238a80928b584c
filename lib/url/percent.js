// Percent-decoding that takes any text, unlike `decodeURIComponent`.

import { loadBuiltin } from 'gyre:boot/loader';

const ESCAPE = /%[0-9a-f]{2}/gi;

/**
 * A `%` that starts no escape stands for itself.
 * @param {string} text
 * @returns {Buffer}
 */
export function percentDecodeBytes(text) {
  const { Buffer } = loadBuiltin('gyre:buffer/buffer');
  const bytes = Buffer.from(text).toString('latin1');
  const toByte = (/** @type {string} */ code) => String.fromCharCode(Number(`0x${code.slice(1)}`));
  return Buffer.from(bytes.replace(ESCAPE, toByte), 'latin1');
}

/**
 * Escapes that are not valid UTF-8 become U+FFFD.
 * @param {string} text
 */
export function percentDecode(text) {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return percentDecodeBytes(text).toString();
  }
}

/**
 * `%XX`, for an ASCII character.
 * @param {string} character
 */
export function percentEncodeAscii(character) {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}
