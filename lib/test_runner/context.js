// What a test's function receives, and the functions that declare tests.

import { loadBuiltin } from 'gyre:boot/loader';
import { notImplemented } from 'gyre:internal/errors';
import { requireFunction, requireUint32 } from 'gyre:internal/validate';
import { setTimeout } from 'gyre:loop/timers';
import { listFrames } from 'gyre:native/errors';
import { getRoot, watch } from 'gyre:test_runner/root';
import { passesPatterns } from 'gyre:test_runner/selection';
import { owner, Test, toJob } from 'gyre:test_runner/test';

const ASSERTIONS = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail
  ifError match notDeepEqual notDeepStrictEqual notEqual notStrictEqual partialDeepStrictEqual
  rejects strictEqual throws ok`.split(/\s+/);

/** @returns {Test} */
export const currentTest = () => /** @type {any} */ (owner.getStore()) ?? getRoot();

/**
 * @param {Test} parent
 * @param {'test' | 'suite'} type
 * @param {any[]} args A name, options and a function, each optional.
 * @param {object} [overrides]
 */
export function declare(parent, type, args, overrides) {
  const fn = args.find((arg) => typeof arg === 'function');
  const options = { ...args.find((arg) => typeof arg === 'object'), ...overrides };
  const name = (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>';
  const isLate = parent.state === 'closing' || parent.state === 'done';
  const home = isLate ? getRoot() : parent;
  const test = new Test(home, type, name, options, fn ?? (() => {}));
  const frame = listFrames(4).find(({ scriptName }) => !scriptName.startsWith('gyre:'));
  if (frame) {
    const { scriptName: file, lineNumber: line, columnNumber: column } = frame;
    const path = file.startsWith('file:') && loadBuiltin('gyre:url/file').fileURLToPath(file);
    test.location = { line, column, file: path || file };
  }
  test.context = new TestContext(test);
  if (options.plan !== undefined) test.context.plan(options.plan);
  if (isLate)
    test.fail('test could not be started because its parent finished', 'parentAlreadyFinished');
  if (type === 'suite' && !test.skip) {
    const build = async () => owner.run(test, () => fn?.call(test.context, test.context));
    test.ready = build().catch((error) => test.fail(error, 'testCodeFailure'));
  }
  if (parent.runsOnly && !test.only) return Promise.resolve();
  if (home.parent && home.type === 'test' && !passesPatterns(test)) return Promise.resolve();
  home.children.push(test);
  if (home === getRoot()) watch(test);
  else home.startChildren();
  return home.type === 'suite' ? Promise.resolve() : test.ended.promise;
}

/** @param {Test} test @param {import('gyre:test_runner/test').HookKind} kind @param {any[]} args */
export function addHook(test, kind, [fn = () => {}, options]) {
  requireFunction(fn, 'fn');
  test.context ??= new TestContext(test);
  test.addHook(kind, toJob(fn, options ?? {}));
}

class TestContext {
  #test;
  /** @type {object | undefined} */
  #assert;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get name() {
    return this.#test.name;
  }
  get fullName() {
    return this.#test.path.join(' > ') || this.name;
  }
  get filePath() {
    return this.#test.location.file;
  }
  get error() {
    return this.#test.error ?? null;
  }
  get passed() {
    return this.#test.state !== 'running' && !this.#test.error;
  }

  get signal() {
    this.#test.controller ??= new (loadBuiltin('gyre:web/abort').AbortController)();
    if (this.#test.state === 'done') this.#test.controller.abort();
    return this.#test.controller.signal;
  }

  get mock() {
    this.#test.mocks ??= new (loadBuiltin('gyre:test_runner/mock').MockTracker)();
    return this.#test.mocks;
  }

  get assert() {
    /** @type {any} */
    const assert = loadBuiltin('gyre:node/assert').default;
    const counted =
      (/** @type {string} */ name) =>
      (/** @type {unknown[]} */ ...args) => {
        this.#test.assertions++;
        return assert[name](...args);
      };
    this.#assert ??= Object.fromEntries(ASSERTIONS.map((name) => [name, counted(name)]));
    return this.#assert;
  }

  /** @param {number} count @param {{ wait?: unknown }} [options] */
  plan(count, options) {
    requireUint32(count, 'count');
    if (options?.wait) throw notImplemented('The wait option of t.plan');
    this.#test.plan = count;
  }

  /** @param {() => unknown} condition */
  waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    requireFunction(condition, 'condition');
    requireUint32(interval, 'options.interval');
    requireUint32(timeout, 'options.timeout');
    return new Promise((resolve, reject) => {
      /** @type {unknown} */
      let cause;
      let isOver = false;
      const limit = setTimeout(() => {
        isOver = true;
        reject(new Error('waitFor() timed out', cause ? { cause } : {}));
      }, timeout);
      const poll = async () => {
        if (isOver) return;
        try {
          resolve(await condition());
          limit.close();
        } catch (error) {
          cause = error;
          setTimeout(poll, interval).unref();
        }
      };
      poll();
    });
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#test.diagnostics.push(String(message));
  }
  /** @param {unknown} value */
  runOnly(value) {
    this.#test.runsOnly = Boolean(value);
  }
  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason || true;
  }
  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason || true;
  }
  /** @param {any[]} args */
  test(...args) {
    this.#test.assertions++;
    return declare(this.#test, 'test', args);
  }
  /** @param {any[]} args */
  before(...args) {
    addHook(this.#test, 'before', args);
  }
  /** @param {any[]} args */
  after(...args) {
    addHook(this.#test, 'after', args);
  }
  /** @param {any[]} args */
  beforeEach(...args) {
    addHook(this.#test, 'beforeEach', args);
  }
  /** @param {any[]} args */
  afterEach(...args) {
    addHook(this.#test, 'afterEach', args);
  }
}
