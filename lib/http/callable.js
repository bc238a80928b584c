import { defineValues } from 'gyre:internal/properties';

/**
 * Makes `construct` the constructor of a class that has only methods. Packages call it on their
 * own objects and copy its methods with `for...in`, and a class allows neither.
 * @param {string} name
 * @param {Function} Methods
 * @param {Function} construct
 * @returns {any}
 */
export function callableClass(name, Methods, construct) {
  const { prototype } = Methods;
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (value && key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  construct.prototype = prototype;
  defineValues(prototype, { constructor: construct });
  Object.defineProperty(construct, 'name', { value: name });
  return Object.setPrototypeOf(construct, Object.getPrototypeOf(Methods));
}
