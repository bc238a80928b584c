// What Web IDL asks of a class, beyond what `class` gives.

import { loadBuiltin } from 'gyre:boot/loader';
import { defineProperty } from 'gyre:internal/properties';

export const customInspect = Symbol.for('nodejs.util.inspect.custom');

/** A method by which `structuredClone` copies an object that keeps its state private. */
export const cloneSelf = Symbol.for('gyre.clone');

/**
 * Makes the members enumerable, and names the class in `Object.prototype.toString`.
 * @param {Function} Class
 * @param {Record<string, number>} [constants]
 */
export function defineInterface(Class, constants = {}) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') defineProperty(prototype, name, { enumerable: true });
  }
  defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  for (const name in constants) {
    const constant = { value: constants[name], enumerable: true };
    defineProperty(Class, name, constant);
    defineProperty(prototype, name, constant);
  }
}

/**
 * The result of a custom inspection that shows `fields` as if they were the object's own.
 * @param {object} object
 * @param {object} fields
 * @param {number} depth
 * @param {import('node:util').InspectOptions} options
 * @param {string} [name]
 */
export function inspectFields(object, fields, depth, options, name = object.constructor.name) {
  if (depth < 0) return name;
  const { inspect } = loadBuiltin('gyre:internal/inspect/inspect');
  const inner = typeof options.depth === 'number' ? options.depth - 1 : options.depth;
  return `${name} ${inspect(fields, { ...options, depth: inner })}`;
}

/**
 * Makes `structuredClone` throw, where it would return an empty object.
 * @param {Function} Class
 */
export function refuseCloning(Class) {
  defineProperty(Class.prototype, cloneSelf, { value: undefined });
}
