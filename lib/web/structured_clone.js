// biome-ignore-all lint/complexity/noArguments: Web IDL tells a missing argument from undefined.

import { loadBuiltin } from 'gyre:boot/loader';
import { codedError, missingArgs } from 'gyre:internal/errors';
import { defineValues } from 'gyre:internal/properties';
import { isArrayBuffer } from 'gyre:internal/types';
import { untransferable } from 'gyre:internal/untransferable';
import { clone } from 'gyre:native/clone';
import { environmentPrototype } from 'gyre:process/environment';
import { cloneSelf } from 'gyre:web/interface';

// V8 takes process.env for a host object.
defineValues(environmentPrototype, {
  [cloneSelf]() {
    return { ...this };
  },
});

/** @param {string} message */
function dataCloneError(message) {
  return new (loadBuiltin('gyre:web/dom_exception').DOMException)(message, 'DataCloneError');
}

/** @param {string} problem */
function badOptions(problem) {
  const message = `Failed to execute 'structuredClone': ${problem}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {any} options
 * @returns {ArrayBuffer[]}
 */
function transfersOf(options) {
  if (options === undefined || options === null) return [];
  if (Object(options) !== options) throw badOptions('Options cannot be converted to a dictionary');
  const { transfer = [] } = options;
  if (Object(transfer) !== transfer || typeof transfer[Symbol.iterator] !== 'function') {
    throw badOptions('transfer in Options cannot be converted to sequence.');
  }
  const buffers = [...transfer];
  for (const [i, buffer] of buffers.entries()) {
    if (Object(buffer) !== buffer) throw badOptions(`transfer in Options[${i}] is not an object.`);
    if (!isArrayBuffer(buffer)) throw dataCloneError('Found invalid value in transferList.');
    if (untransferable.has(buffer))
      throw dataCloneError('Cannot transfer object of unsupported type.');
  }
  if (new Set(buffers).size < buffers.length) {
    throw dataCloneError('Transfer list contains duplicate ArrayBuffer');
  }
  return buffers;
}

/**
 * @template T
 * @param {T} value
 * @param {{ transfer?: Iterable<ArrayBuffer> }} [options]
 * @returns {T}
 */
export function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArgs('value');
  return clone(value, transfersOf(options), cloneSelf, dataCloneError);
}
