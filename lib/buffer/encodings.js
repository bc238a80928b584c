// The names of Buffer's encodings.

/** @typedef {'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'base64' | 'base64url' | 'hex'} Encoding */

/**
 * @param {string} name
 * @returns {Encoding | undefined}
 */
function lookUp(name) {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return 'utf8';
    case 'hex':
    case 'base64':
    case 'latin1':
    case 'ascii':
    case 'utf16le':
    case 'base64url':
      return name;
    case 'binary':
      return 'latin1';
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return 'utf16le';
    default:
      return undefined;
  }
}

/**
 * The canonical name, or undefined for an unknown one. No name at all means UTF-8.
 * @param {unknown} name
 * @returns {Encoding | undefined}
 */
export function normalizeEncoding(name) {
  if (name === undefined || name === null || name === '') return 'utf8';
  return typeof name === 'string' ? (lookUp(name) ?? lookUp(name.toLowerCase())) : undefined;
}
