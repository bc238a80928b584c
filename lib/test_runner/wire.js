// Events from a file's process to the runner. They share stdout, which keeps both in order.

import { inspect } from 'gyre:internal/inspect/inspect';
import { isError } from 'gyre:internal/types';
import { writeOutput } from 'gyre:process/output';

/** Holds the text that marks an event's line. */
export const MARKER_VARIABLE = 'GYRE_TEST_MARKER';

/** Errors, NaN and the like have no JSON form. @this {any} @param {string} key */
function pack(key) {
  const value = this[key];
  if (isError(value)) {
    const { name, message, stack, cause, code } = /** @type {any} */ (value);
    return { '\0error': { name, message, stack, cause }, ...value, code };
  }
  const isOdd =
    ['bigint', 'symbol', 'function'].includes(typeof value) ||
    (typeof value === 'number' && !Number.isFinite(value));
  return isOdd ? inspect(value) : value;
}

/** @param {string} _key @param {any} value */
function unpack(_key, value) {
  if (!value?.['\0error']) return value;
  const { '\0error': hidden, ...shown } = value;
  const error = Object.assign(new Error(), shown);
  for (const [key, inner] of Object.entries(hidden))
    Object.defineProperty(error, key, { value: inner, writable: true });
  return error;
}

/** @param {import('gyre:test_runner/report').TestEvent} event */
function encode(event) {
  const error = event.data.details?.error;
  if (!error) return JSON.stringify(event);
  try {
    return JSON.stringify(event, pack);
  } catch {
    // What was thrown is circular, or has a getter that throws.
    error.cause = inspect(error.cause);
    return JSON.stringify(event, pack);
  }
}

/** @param {string} marker @returns {import('gyre:test_runner/report').Sink} */
export const sinkToRunner = (marker) => (event) => {
  if (event) writeOutput(1, `${marker}${encode(event)}\n`);
};

/** @param {string} output @param {string} marker @param {string} file */
export function* decode(output, marker, file) {
  for (const [i, part] of output.split(marker).entries()) {
    const end = i === 0 ? 0 : part.indexOf('\n') + 1;
    const line = part.slice(0, end);
    if (line) yield JSON.parse(line, line.startsWith('{"type":"test:fail"') ? unpack : undefined);
    if (end < part.length) yield { type: 'test:stdout', data: { file, message: part.slice(end) } };
  }
}
