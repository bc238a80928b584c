// The input of src/image/make_image.cc: each module's specifier and text, with a NUL after each.

import { writeFileSync } from 'node:fs';

/**
 * V8 reads the text in place, a byte a character. An escape means the same as its character
 * everywhere but in a raw template.
 * @param {string} text
 */
function toAscii(text) {
  return text.replace(/[^\t\n\r -~]/g, (unit) => {
    return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/**
 * @param {string} path
 * @param {Map<string, string>} modules
 */
export function writeSourcePack(path, modules) {
  const entries = [...modules].map(([specifier, text]) => `${specifier}\0${toAscii(text)}\0`);
  writeFileSync(path, entries.join(''));
}
