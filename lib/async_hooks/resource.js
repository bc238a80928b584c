// AsyncResource. Only these have async ids: the runtime's own callbacks run with id 0, which on
// Node too means that no resource is known.

import { codedError } from 'gyre:internal/errors';
import { defineProperty } from 'gyre:internal/properties';
import { requireFunction, requireString } from 'gyre:internal/validate';
import { getAsyncContext, setAsyncContext } from 'gyre:loop/context';

/** @typedef {{ resource: object, id: number, triggerId: number }} Execution */

/** @type {Execution} */
let current = { resource: {}, id: 0, triggerId: 0 };
// Node keeps 1 for the main script.
let lastId = 1;

export const executionAsyncId = () => current.id;
export const triggerAsyncId = () => current.triggerId;
export const executionAsyncResource = () => current.resource;

export class AsyncResource {
  #context = getAsyncContext();
  /** @type {Execution} */
  #execution;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} [options]
   */
  constructor(type, options = undefined) {
    requireString(type, 'type');
    const given = typeof options === 'number' ? options : options?.triggerAsyncId;
    const triggerId = given === undefined ? current.id : given;
    if (!Number.isSafeInteger(triggerId) || triggerId < -1) {
      const message = `Invalid triggerAsyncId value: ${triggerId}`;
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', message);
    }
    this.#execution = { resource: this, id: ++lastId, triggerId };
  }

  /**
   * @param {Function} callback
   * @param {unknown} [thisArg]
   * @param {unknown[]} args
   */
  runInAsyncScope(callback, thisArg, ...args) {
    const outerContext = getAsyncContext();
    const outer = current;
    setAsyncContext(this.#context);
    current = this.#execution;
    try {
      return Reflect.apply(callback, thisArg, args);
    } finally {
      current = outer;
      setAsyncContext(outerContext);
    }
  }

  /** No hook can be listening. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#execution.id;
  }

  triggerAsyncId() {
    return this.#execution.triggerId;
  }

  /**
   * @param {Function} callback
   * @param {unknown} [thisArg] Without one, the bound function passes on its own.
   */
  bind(callback, thisArg) {
    requireFunction(callback, 'fn');
    const resource = this;
    /** @type {(this: unknown, ...args: unknown[]) => any} */
    function bound(...args) {
      return resource.runInAsyncScope(callback, thisArg === undefined ? this : thisArg, ...args);
    }
    return defineProperty(bound, 'length', { value: callback.length });
  }

  /**
   * @param {Function} callback
   * @param {string} [type]
   * @param {unknown} [thisArg]
   */
  static bind(callback, type, thisArg) {
    requireFunction(callback, 'fn');
    return new AsyncResource(type || callback.name || 'bound-anonymous-fn').bind(callback, thisArg);
  }
}
