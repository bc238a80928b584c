// queueMicrotask. A reaction to a settled promise takes the same place in V8's queue as a native
// microtask would, carries the async context, and needs no call into C++.

import { requireFunction } from 'gyre:internal/validate';
import { handleUncaught } from 'gyre:process/uncaught';

/** Bound now, so that a script that replaces `then` does not reach it. */
const whenMicrotasksRun = Promise.prototype.then.bind(Promise.resolve());

/** @param {() => unknown} callback */
export function queueMicrotask(callback) {
  requireFunction(callback, 'callback');
  whenMicrotasksRun(() => {
    try {
      callback();
    } catch (error) {
      // An exception, not a rejection, and the other microtasks go on (core-throw-in-microtask).
      handleUncaught(error, undefined);
    }
  });
}
