import { loadBuiltin } from 'gyre:boot/loader';
import { Buffer } from 'gyre:buffer/buffer';
import { MAX_LENGTH } from 'gyre:buffer/memory';
import { outOfRange } from 'gyre:internal/errors';
import { defineLazy } from 'gyre:internal/properties';
import { requireNumber } from 'gyre:internal/validate';
import { MAX_STRING_LENGTH } from 'gyre:native/buffer';

const buffer = {
  Buffer,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),

  get INSPECT_MAX_BYTES() {
    return loadBuiltin('gyre:buffer/inspect').inspectSettings.maxBytes;
  },
  set INSPECT_MAX_BYTES(value) {
    requireNumber(value, 'INSPECT_MAX_BYTES');
    if (!(value >= 0)) throw outOfRange('INSPECT_MAX_BYTES', '>= 0', value);
    loadBuiltin('gyre:buffer/inspect').inspectSettings.maxBytes = value;
  },
};

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  'gyre:blob/blob': ['Blob'],
  'gyre:blob/file': ['File'],
  'gyre:blob/object_urls': ['resolveObjectURL'],
  'gyre:buffer/base64': ['atob', 'btoa'],
  'gyre:buffer/examine': ['isUtf8', 'isAscii', 'isLatin1'],
  'gyre:buffer/transcode': ['transcode'],
};

for (const [specifier, names] of Object.entries(LAZY_EXPORTS)) {
  for (const name of names) defineLazy(buffer, name, () => loadBuiltin(specifier)[name]);
}

export default buffer;
