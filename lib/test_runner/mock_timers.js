// mock.timers: a clock that moves only when told to.

import { AbortError, codedError, invalidArgValue } from 'gyre:internal/errors';
import { requireArray, requireNumber } from 'gyre:internal/validate';
import { MAX_DELAY } from 'gyre:loop/timers';
import timers from 'gyre:node/timers';
import promises from 'gyre:node/timers/promises';

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];

/** @typedef {{ id: number, due: number, period?: number, run: Function }} Entry */

/** @param {string} reason */
const invalidState = (reason) => codedError(Error, 'ERR_INVALID_STATE', `Invalid state: ${reason}`);

/** @param {unknown} time */
function requireTime(time) {
  requireNumber(time, 'time');
  if (!(time >= 0)) throw invalidArgValue('time', time, 'must be a positive integer');
}

export class MockTimers {
  #now = 0;
  #lastId = 0;
  /** @type {Map<number, Entry>} */
  #pending = new Map();
  /** @type {(() => void)[] | undefined} Set while enabled. */
  #undo;

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#undo) throw invalidState('MockTimers is already enabled!');
    requireArray(apis, 'options.apis');
    const unknown = apis.find((api) => !APIS.includes(api));
    if (unknown)
      throw invalidArgValue('options.apis', unknown, `option ${unknown} is not supported`);
    if (apis.includes('Date') && Reflect.get(Date, 'isMock'))
      throw invalidState('Date is already being mocked!');
    requireTime(now.valueOf());
    this.#now = now.valueOf();
    this.#undo = [];
    for (const api of apis) {
      if (api === 'Date') this.#replace(globalThis, api, this.#fakeDate());
      else if (api === 'scheduler.wait') {
        this.#replace(
          promises.scheduler,
          'wait',
          (/** @type {number} */ delay, /** @type {any} */ options) =>
            this.#sleep(delay, undefined, options),
        );
      } else this.#fakeTimer(api);
    }
  }

  /** @param {any} object @param {string} key @param {unknown} value */
  #replace(object, key, value) {
    const original = object[key];
    this.#undo?.push(() => {
      object[key] = original;
    });
    object[key] = value;
  }

  /** @param {string} api */
  #fakeTimer(api) {
    const isImmediate = api === 'setImmediate';
    const set = (/** @type {Function} */ callback, /** @type {any[]} */ ...args) => {
      const delay = isImmediate ? -1 : Math.max(0, Number(args.shift()) || 0);
      return this.#schedule(() => callback(...args), delay, api === 'setInterval');
    };
    for (const object of [globalThis, timers]) {
      this.#replace(object, api, set);
      this.#replace(object, api.replace('set', 'clear'), (/** @type {unknown} */ timer) => {
        this.#pending.delete(Number(timer));
      });
    }
    const sleep = this.#sleep.bind(this);
    if (api === 'setInterval') this.#replace(promises, api, this.#repeat.bind(this));
    else this.#replace(promises, api, isImmediate ? sleep.bind(null, -1) : sleep);
  }

  /** @param {Function} run @param {number} wanted @param {boolean} repeats */
  #schedule(run, wanted, repeats = false) {
    const delay = wanted > MAX_DELAY ? 1 : wanted;
    const id = ++this.#lastId;
    const clear = () => {
      this.#pending.delete(id);
    };
    const handle = {
      hasRef: () => true,
      ref() {
        return this;
      },
      unref() {
        return this;
      },
      close: clear,
      refresh: () => {
        this.#pending.set(id, {
          id,
          run,
          due: this.#now + delay,
          period: repeats ? Math.max(1, delay) : undefined,
        });
        return handle;
      },
      [Symbol.dispose]: clear,
      [Symbol.toPrimitive]: () => id,
    };
    return handle.refresh();
  }

  /** @param {number} delay @param {unknown} [value] @param {{ signal?: AbortSignal }} [options] */
  #sleep(delay, value, { signal } = {}) {
    return new Promise((resolve, reject) => {
      const abort = () => {
        timer.close();
        reject(new AbortError(undefined, { cause: signal?.reason }));
      };
      const timer = this.#schedule(() => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      }, delay ?? 0);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort);
    });
  }

  /** @param {number} delay @param {unknown} [value] @param {{ signal?: AbortSignal }} [options] */
  async *#repeat(delay, value, options) {
    for (let due = this.#now + delay; ; due += delay) {
      if (due > this.#now || options?.signal?.aborted)
        await this.#sleep(due - this.#now, undefined, options);
      yield value;
    }
  }

  #fakeDate() {
    const now = () => this.#now;
    return new Proxy(Date, {
      apply: (Real) => new Real(now()).toString(),
      construct: (Real, args, target) =>
        Reflect.construct(Real, args.length > 0 ? args : [now()], target),
      get: (Real, key) => (key === 'now' ? now : key === 'isMock' || Reflect.get(Real, key)),
    });
  }

  #requireEnabled() {
    if (!this.#undo)
      throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  /** @param {number} time */
  setTime(time) {
    requireTime(time);
    this.#requireEnabled();
    this.#now = time;
  }

  tick(time = 1) {
    this.#requireEnabled();
    requireTime(time);
    this.#now += time;
    for (;;) {
      /** @type {Entry | undefined} */
      let next;
      for (const entry of this.#pending.values()) {
        if (entry.due <= this.#now && (!next || entry.due < next.due)) next = entry;
      }
      if (!next) return;
      if (next.period) next.due += next.period;
      else this.#pending.delete(next.id);
      next.run();
    }
  }

  runAll() {
    this.tick(
      this.#pending.values().reduce((last, { due }) => Math.max(last, due), this.#now) - this.#now,
    );
  }

  reset() {
    for (const undo of this.#undo?.reverse() ?? []) undo();
    this.#undo = undefined;
    this.#pending.clear();
  }

  [Symbol.dispose]() {
    this.reset();
  }
}
