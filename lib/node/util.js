import { loadBuiltin } from 'gyre:boot/loader';
import { deprecate } from 'gyre:internal/deprecate';
import { invalidArgType, missingFunctions } from 'gyre:internal/errors';
import { format, formatWithOptions } from 'gyre:internal/inspect/format';
import { inspect } from 'gyre:internal/inspect/inspect';
import { promisify } from 'gyre:internal/promisify';
import { defineLazy, defineValues } from 'gyre:internal/properties';
import { isObject, isPromise } from 'gyre:internal/types';

/**
 * @param {any} ctor
 * @param {any} superCtor
 */
function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw invalidArgType('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) {
    throw invalidArgType('superCtor', 'Function', superCtor);
  }
  const { prototype } = superCtor;
  if (prototype === undefined) throw invalidArgType('superCtor.prototype', 'Object', prototype);
  defineValues(ctor, { super_: superCtor });
  Object.setPrototypeOf(ctor.prototype, prototype);
}

/**
 * @param {any} target
 * @param {any} source
 */
function extend(target, source) {
  const keys = isObject(source) ? Object.keys(source) : [];
  for (const key of keys.reverse()) target[key] = source[key];
  return target;
}

/** @param {unknown} promise */
function markPromiseAsHandled(promise) {
  if (!isPromise(promise)) throw invalidArgType('promise', 'Promise', promise);
  Promise.prototype.then.call(promise, undefined, () => {});
}

/** @param {unknown} input */
const toUSVString = (input) => `${input}`.toWellFormed();

const util = {
  _extend: deprecate(
    extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  markPromiseAsHandled,
  promisify,
  toUSVString,
  ...missingFunctions('util', [
    'setTraceSigInt',
    'transferableAbortController',
    'transferableAbortSignal',
  ]),
};

/** @type {Record<string, string[]>} Modules, and the exports of each that are part of `util`. */
const LAZY_EXPORTS = {
  'gyre:encoding/text_decoder': ['TextDecoder'],
  'gyre:encoding/text_encoder': ['TextEncoder'],
  'gyre:internal/inspect/width': ['stripVTControlCharacters'],
  'gyre:process/env_file': ['parseEnv'],
  'gyre:util/aborted': ['aborted'],
  'gyre:util/call_sites': ['getCallSites'],
  'gyre:util/callbackify': ['callbackify'],
  'gyre:util/debounce': ['debounce'],
  'gyre:util/debuglog': ['debug', 'debuglog'],
  'gyre:util/deep_equal': ['isDeepStrictEqual', 'isPartialDeepStrictEqual'],
  'gyre:util/diff': ['diff'],
  'gyre:util/mime': ['MIMEParams', 'MIMEType'],
  'gyre:util/parse_args': ['parseArgs'],
  'gyre:util/style_text': ['styleText'],
  'gyre:util/system': [
    '_errnoException',
    '_exceptionWithHostPort',
    'convertProcessSignalToExitCode',
    'getSystemErrorMap',
    'getSystemErrorMessage',
    'getSystemErrorName',
  ],
  'gyre:util/throttle': ['throttle'],
};

for (const [specifier, names] of Object.entries(LAZY_EXPORTS)) {
  for (const name of names) defineLazy(util, name, () => loadBuiltin(specifier)[name]);
}
defineLazy(util, 'types', () => loadBuiltin('gyre:node/util/types').default);

export default util;
