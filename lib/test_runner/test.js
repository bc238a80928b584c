// A test or a suite: its hooks, its queue of children and its verdict.

import { AsyncLocalStorage } from 'gyre:async_hooks/storage';
import { codedError, invalidArgType, outOfRange } from 'gyre:internal/errors';
import { inspect } from 'gyre:internal/inspect/inspect';
import { isPromise } from 'gyre:internal/types';
import { requireNumber, requireOptionalSignal, requireUint32 } from 'gyre:internal/validate';
import { clearTimeout, MAX_DELAY, setTimeout } from 'gyre:loop/timers';
import { now } from 'gyre:native/loop';

/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/** @typedef {{ fn: Function, timeout?: number, signal?: AbortSignal }} Job */

/** Holds the test on whose behalf the running code was scheduled. */
export const owner = new AsyncLocalStorage();
export const CANCELLED = 'test did not finish before its parent and was cancelled';

/** @param {any} cause @param {string} failureType */
export function failure(cause, failureType) {
  const message = typeof cause === 'string' ? cause : (cause?.message ?? inspect(cause));
  const error = codedError(Error, 'ERR_TEST_FAILURE', message);
  // Its frames would all be the runner's.
  error.stack = `Error [ERR_TEST_FAILURE]: ${message}`;
  return Object.assign(error, { failureType, cause });
}

/** @param {Function} fn @param {any} options @returns {Job} */
export function toJob(fn, { timeout, signal }) {
  requireOptionalSignal(signal, 'options.signal');
  if (timeout != null && timeout !== Infinity) {
    requireNumber(timeout, 'options.timeout');
    if (!(timeout >= 0 && timeout <= MAX_DELAY)) {
      throw outOfRange('options.timeout', `>= 0 && <= ${MAX_DELAY}`, timeout);
    }
  }
  return { fn, timeout, signal };
}

/** @param {unknown} value @param {number} inherited */
export function toConcurrency(value, inherited) {
  if (value == null) return inherited;
  if (typeof value === 'boolean') return value ? Infinity : 1;
  if (typeof value !== 'number') {
    throw invalidArgType('options.concurrency', ['boolean', 'number'], value);
  }
  requireUint32(value, 'options.concurrency');
  if (value === 0) throw outOfRange('options.concurrency', '>= 1 && <= 4294967295', value);
  return value;
}

/** A function that declares a second parameter ends by calling it. @param {Function} fn @param {object} context */
function call(fn, context) {
  if (fn.length !== 2) return fn.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers();
  let calls = 0;
  const result = fn.call(context, context, (/** @type {unknown} */ error) => {
    if (++calls === 2)
      throw failure('callback invoked multiple times', 'multipleCallbackInvocations');
    if (error) reject(error);
    else resolve(undefined);
  });
  if (!isPromise(result)) return promise;
  throw failure('passed a callback but also returned a Promise', 'callbackAndPromisePresent');
}

export class Test {
  /** @type {Test[]} */
  children = [];
  /** @type {Record<HookKind, Job[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {'queued' | 'running' | 'closing' | 'done'} */
  state = 'queued';
  /** @type {any} */
  error;
  /** @type {any} What its functions receive. */
  context;
  /** @type {import('gyre:web/abort').AbortController | undefined} */
  controller;
  /** @type {Promise<unknown> | undefined} A suite's body and the `before` hooks so far. */
  ready;
  /** @type {number | undefined} */
  plan;
  /** @type {{ reset(): void } | undefined} */
  mocks;
  /** @type {PromiseWithResolvers<void>} */
  ended = Promise.withResolvers();
  /** @type {Job} */
  job = { fn() {} };
  concurrency = 1;
  assertions = 0;
  duration = 0;
  runsOnly = false;
  #started = 0;
  #active = 0;
  #isOpen = false;
  /** @type {((value?: unknown) => void) | undefined} Ends the present wait early. */
  #interrupt;

  /**
   * @param {Test | undefined} parent
   * @param {'test' | 'suite'} type
   * @param {string} name
   * @param {any} options
   * @param {Function} fn
   */
  constructor(parent, type, name, options, fn) {
    this.parent = parent;
    this.type = type;
    this.name = name;
    this.job = toJob(fn, { ...options, timeout: options.timeout ?? parent?.job.timeout });
    this.concurrency = toConcurrency(options.concurrency, parent?.concurrency ?? 1);
    this.skip = options.skip;
    /** @type {unknown} */
    this.todo = options.todo || parent?.todo;
    this.only = Boolean(options.only);
    this.expectFailure = options.expectFailure;
    /** @type {{ file?: string, line?: number, column?: number }} */
    this.location = {};
  }

  /** @returns {string[]} */
  get path() {
    return this.parent ? [...this.parent.path, this.name] : [];
  }

  /** The first failure stands. @param {any} cause @param {string} type */
  fail(cause, type) {
    const isOurs = cause?.code === 'ERR_TEST_FAILURE' && type !== 'hookFailed';
    this.error ??= isOurs ? cause : failure(cause, type);
  }

  /** Fails, and stops waiting for the running function. @param {unknown} cause @param {string} type */
  stop(cause, type) {
    this.fail(cause, type);
    this.#interrupt?.();
  }

  /** @param {HookKind} kind @param {Job} job */
  addHook(kind, job) {
    if (kind !== 'before' || this.type === 'suite') this.hooks[kind].push(job);
    else {
      const run = () => this.attempt(job, 'hookFailed');
      this.ready = this.ready ? this.ready.then(run) : run();
    }
  }

  /**
   * Settles when the job ends, times out or is stopped, and never rejects.
   * @param {Job} job
   * @param {string} failureType
   * @param {() => unknown} [run]
   */
  async attempt({ fn, timeout, signal }, failureType, run = () => call(fn, this.context)) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const outer = this.#interrupt;
    this.#interrupt = resolve;
    const isHook = failureType === 'hookFailed';
    const abort = () => this.stop(signal?.reason, isHook ? failureType : 'testAborted');
    const expire = () =>
      this.stop(`test timed out after ${timeout}ms`, isHook ? failureType : 'testTimeoutFailure');
    const timer = timeout == null || timeout === Infinity ? undefined : setTimeout(expire, timeout);
    signal?.addEventListener('abort', abort);
    try {
      if (signal?.aborted) abort();
      else Promise.resolve(owner.run(this, run)).then(resolve, reject);
      await promise;
    } catch (error) {
      this.fail(error, failureType);
    }
    if (this.#interrupt === resolve) this.#interrupt = outer;
    else if (this.error) outer?.();
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }

  /** Lets the children start. */
  open() {
    this.#isOpen = true;
    this.startChildren();
  }

  startChildren() {
    while (
      this.#isOpen &&
      this.#active < this.concurrency &&
      this.#started < this.children.length
    ) {
      const child = this.children[this.#started++];
      this.#active++;
      child.#run().then(() => {
        this.#active--;
        this.startChildren();
      });
    }
  }

  /** @param {'beforeEach' | 'afterEach'} kind @returns {Job[]} */
  #inherited(kind) {
    if (!this.parent || this.skip) return [];
    const [own, outer] = [this.parent.hooks[kind], this.parent.#inherited(kind)];
    return kind === 'beforeEach' ? [...outer, ...own] : [...own, ...outer];
  }

  async #body() {
    if (this.type === 'suite') this.open();
    else {
      this.#isOpen = true;
      await call(this.job.fn, this.context);
    }
    for (const child of this.children) await child.ended.promise;
  }

  async #run() {
    this.state = 'running';
    const isTest = this.type === 'test';
    const afterEach = isTest ? this.#inherited('afterEach') : [];
    await this.parent?.ready;
    await this.ready;
    const start = now();
    if (this.parent?.error?.failureType === 'hookFailed') this.error ??= this.parent.error;
    const isBegun = !this.skip && !this.error;
    for (const hook of isTest ? this.#inherited('beforeEach') : this.hooks.before) {
      if (!this.error) await this.attempt(hook, 'hookFailed');
    }
    if (isBegun && !this.error) await this.attempt(this.job, 'testCodeFailure', () => this.#body());
    this.state = 'closing';
    this.#cancelChildren();
    if (this.plan !== undefined && this.plan !== this.assertions) {
      const message = `plan expected ${this.plan} assertions but received ${this.assertions}`;
      this.fail(message, 'testCodeFailure');
    }
    for (const hook of isBegun ? [...afterEach, ...this.hooks.after] : []) {
      await this.attempt(hook, 'hookFailed');
    }
    this.duration = now() - start;
    this.#conclude();
  }

  #cancelChildren() {
    this.#isOpen = false;
    for (const child of this.children) {
      if (child.state === 'done') continue;
      child.stop(CANCELLED, 'cancelledByParent');
      child.#cancelChildren();
      child.#conclude();
    }
  }

  #conclude() {
    if (this.state === 'done') return;
    this.state = 'done';
    const failed = this.children.filter((child) => child.error && !child.todo).length;
    if (failed > 0) this.fail(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed');
    if (this.expectFailure && !this.skip) {
      if (this.error) this.error = undefined;
      else this.fail('test was expected to fail but passed', 'expectedFailure');
    }
    this.mocks?.reset();
    this.controller?.abort();
    this.ended.resolve();
  }
}
