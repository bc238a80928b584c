// Mock functions, methods and accessors.

import { loadBuiltin } from 'gyre:boot/loader';
import { invalidArgType, invalidArgValue, notImplemented } from 'gyre:internal/errors';
import { requireFunction, requireInteger, requireObject } from 'gyre:internal/validate';

class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** @type {Map<number, Function>} */
  #once = new Map();
  #implementation;
  #original;
  #undo;

  /** @param {Function} original @param {Function} implementation @param {() => void} [undo] */
  constructor(original, implementation, undo) {
    this.#original = original;
    this.#implementation = implementation;
    this.#undo = undo;
  }

  get calls() {
    return [...this.#calls];
  }
  callCount() {
    return this.#calls.length;
  }
  resetCalls() {
    this.#calls = [];
  }

  restore() {
    this.#implementation = this.#original;
    this.#undo?.();
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    requireFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /** @param {Function} implementation */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    requireFunction(implementation, 'implementation');
    requireInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  /** @param {MockFunctionContext} mock @param {number} times @returns {any} */
  static wrap(mock, times) {
    if (times !== Infinity) requireInteger(times, 'options.times', 1);
    /** @param {unknown} self @param {unknown[]} args @param {Function} [newTarget] */
    const invoke = (self, args, newTarget) => {
      const index = mock.#calls.length;
      const fn = mock.#once.get(index) ?? mock.#implementation;
      mock.#once.delete(index);
      if (index + 1 === times) mock.restore();
      let result;
      let error;
      try {
        result = newTarget ? Reflect.construct(fn, args, newTarget) : Reflect.apply(fn, self, args);
        return result;
      } catch (thrown) {
        error = thrown;
        throw thrown;
      } finally {
        const target = newTarget && mock.#original;
        const call = { arguments: args, error, result, stack: new Error(), target };
        mock.#calls.push({ __proto__: null, ...call, this: newTarget ? result : self });
      }
    };
    return new Proxy(mock.#original, {
      apply: (_, self, args) => invoke(self, args),
      construct: (_, args, newTarget) => invoke(undefined, args, newTarget),
      get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
    });
  }
}

/** @param {any[]} args @returns {[any[], any]} The functions, and the options after them. */
function splitOptions(args) {
  const at = args.findIndex((arg) => typeof arg === 'object' && arg !== null);
  return at < 0 ? [args, {}] : [args.slice(0, at), args[at]];
}

/** @param {object | null} object @param {PropertyKey} key @returns {any} */
const findDescriptor = (object, key) =>
  object &&
  (Object.getOwnPropertyDescriptor(object, key) ??
    findDescriptor(Object.getPrototypeOf(object), key));

export class MockTracker {
  /** @type {MockFunctionContext[]} */
  #mocks = [];
  /** @type {import('gyre:test_runner/mock_timers').MockTimers | undefined} */
  #timers;

  /** @param {Function} original @param {any} implementation @param {any} options @param {() => void} [undo] */
  #track(original, implementation, { times = Infinity }, undo) {
    requireFunction(original, 'original');
    if (implementation !== undefined) requireFunction(implementation, 'implementation');
    const mock = new MockFunctionContext(original, implementation ?? original, undo);
    this.#mocks.push(mock);
    return MockFunctionContext.wrap(mock, times);
  }

  /** @param {any[]} args */
  fn(...args) {
    // biome-ignore lint/complexity/useArrowFunction: a mock can be called with `new`.
    const [[original = function () {}, implementation], options] = splitOptions(args);
    return this.#track(original, implementation, options);
  }

  /** @param {object} object @param {PropertyKey} key @param {any[]} args */
  method(object, key, ...args) {
    if (typeof object !== 'function') requireObject(object, 'object');
    const [[implementation], options] = splitOptions(args);
    if (typeof key !== 'string' && typeof key !== 'symbol')
      throw invalidArgType('methodName', ['string', 'symbol'], key);
    if (options.getter && options.setter)
      throw invalidArgValue('options.setter', true, "cannot be used with 'options.getter'");
    const slot = (options.getter && 'get') || (options.setter && 'set') || 'value';
    // Reading it turns one of gyre's lazy properties into a plain one.
    if (slot === 'value') Reflect.get(object, key);
    const descriptor = findDescriptor(object, key);
    const original = descriptor?.[slot];
    if (typeof original !== 'function')
      throw invalidArgValue('methodName', original, 'must be a method');
    const undo = () => Object.defineProperty(object, key, descriptor);
    const mocked = this.#track(original, implementation, options, undo);
    Object.defineProperty(object, key, { ...descriptor, [slot]: mocked });
    return mocked;
  }

  /** @param {object} object @param {PropertyKey} key @param {any[]} args */
  getter(object, key, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, key, implementation, { ...options, getter: true });
  }

  /** @param {object} object @param {PropertyKey} key @param {any[]} args */
  setter(object, key, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, key, implementation, { ...options, setter: true });
  }

  property() {
    throw notImplemented('mock.property');
  }
  module() {
    throw notImplemented('mock.module');
  }

  get timers() {
    this.#timers ??= new (loadBuiltin('gyre:test_runner/mock_timers').MockTimers)();
    return this.#timers;
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}
