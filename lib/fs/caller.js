// The error of a job is made when no script is on the stack, so the stack is taken at its start.

const { captureStackTrace } = Error;

/**
 * @param {Function} entry The function that the script called.
 * @returns {object}
 */
export function captureCaller(entry) {
  const caller = {};
  captureStackTrace(caller, entry);
  return caller;
}

/**
 * Gives an error the caller's stack, unless it has frames of its own.
 * @param {any} error
 * @param {any} caller
 */
export function blame(error, caller) {
  if (caller === undefined || !(error instanceof Error)) return error;
  if (typeof error.stack === 'string' && error.stack.includes('\n    at ')) return error;
  // V8 formats a stack when it is first read, and takes the heading from the object that holds it.
  Reflect.set(error, 'stack', Object.setPrototypeOf(caller, error).stack);
  return error;
}
