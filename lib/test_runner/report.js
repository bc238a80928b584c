// Turns finished tests into the events that reporters read, and counts them.

import { inspect } from 'gyre:internal/inspect/inspect';
import { now } from 'gyre:native/loop';
import { relative } from 'gyre:path/posix';

/** @typedef {import('gyre:test_runner/test').Test} Test */
/** @typedef {{ type: string, data: any }} TestEvent */
/** @typedef {(event: TestEvent | null) => void} Sink Null ends the run. */
/** @typedef {(event: TestEvent | null) => string} Format */

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

/** @param {number} duration */
export const rounded = (duration) => Number(duration.toFixed(6));
/** @param {Test['location']} location */
export const placeOf = ({ file, line, column }) =>
  file ? `${relative('.', file)}:${line}:${column}` : '<root>';

/** @param {any} data */
function outcomeOf({ skip, todo, details: { error } }) {
  if (skip) return 'skipped';
  if (todo) return 'todo';
  if (!error) return 'passed';
  return CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'failed';
}

export class Report {
  #counts = {
    tests: 0,
    failed: 0,
    passed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
    suites: 0,
  };
  #start = now();
  /** @type {string[]} */
  #strays = [];
  #sink;
  isSuccess = true;

  /** @param {Sink} sink */
  constructor(sink) {
    this.#sink = sink;
  }

  /** @param {string} type @param {any} data */
  emit(type, data) {
    if (type === 'test:pass' || type === 'test:fail') {
      if (data.nesting === 0) data.testNumber = ++this.#counts.topLevel;
      if (data.details.error && !data.todo) this.isSuccess = false;
      if (data.details.type === 'suite') this.#counts.suites++;
      else {
        this.#counts.tests++;
        this.#counts[outcomeOf(data)]++;
      }
    }
    this.#sink({ type, data });
  }

  /** @param {Test} test */
  add(test, nesting = 0, testNumber = 0) {
    const { name, location, error, type } = test;
    const children = test.parent ? test.children : [];
    this.emit('test:start', { nesting, name, ...location });
    for (const [i, child] of children.entries()) this.add(child, nesting + 1, i + 1);
    if (children.length > 0)
      this.emit('test:plan', { nesting: nesting + 1, count: children.length, ...location });
    const details = { duration_ms: rounded(test.duration), type, ...(error && { error }) };
    /** @type {Record<string, unknown>} */
    const data = { name, nesting, testNumber, details, ...location };
    const mark = /** @type {const} */ (['skip', 'todo', 'expectFailure']).find((key) => test[key]);
    if (mark) data[mark] = test[mark];
    this.emit(error ? 'test:fail' : 'test:pass', data);
    for (const message of test.diagnostics)
      this.emit('test:diagnostic', { nesting, message, level: 'info', ...location });
  }

  /** @param {unknown} error @param {string} event @param {Test | undefined} test */
  addStrayError(error, event, test) {
    const source = test ? `Test "${test.name}" at ${placeOf(test.location)}` : 'A resource';
    const effect = test
      ? `and would have caused the test to fail, but instead triggered an ${event} event`
      : `which triggered an ${event} event, caught by the test runner`;
    const text = error instanceof Error ? String(error) : inspect(error);
    this.#strays.push(
      `Error: ${source} generated asynchronous activity after the test ended. This activity created the error "${text}" ${effect}.`,
    );
    this.isSuccess = false;
  }

  /** @param {boolean} withTotals */
  end(withTotals = true) {
    const counts = this.#counts;
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
    const duration_ms = rounded(now() - this.#start);
    const totals = withTotals
      ? { tests, suites, pass, fail, cancelled, skipped, todo, duration_ms }
      : {};
    if (withTotals) this.emit('test:plan', { nesting: 0, count: counts.topLevel });
    for (const message of [
      ...this.#strays,
      ...Object.entries(totals).map((pair) => pair.join(' ')),
    ]) {
      this.emit('test:diagnostic', { nesting: 0, message, level: 'info' });
    }
    this.emit('test:summary', { success: this.isSuccess, counts, duration_ms });
    this.#sink(null);
  }
}
