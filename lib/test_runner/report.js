// Prints results in Node's `spec` format.

import { inspect } from 'gyre:internal/inspect/inspect';
import { now } from 'gyre:native/loop';
import { relative } from 'gyre:path/posix';
import { writeOutput } from 'gyre:process/output';

/** @typedef {import('gyre:test_runner/test').Test} Test */

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

/** @param {number} duration */
const rounded = (duration) => Number(duration.toFixed(6));
/** @param {Test} test */
const placeOf = ({ location: { file, line, column } }) =>
  file ? `${relative('.', file)}:${line}:${column}` : '<root>';

/** @param {Test} test */
function headline({ name, error, skip, todo, expectFailure, duration }) {
  let symbol = skip ? '﹣' : '✔';
  if (error) symbol = todo ? '⚠' : '✖';
  const reason = skip || todo;
  let note = expectFailure ? 'EXPECTED FAILURE' : '';
  if (reason) note = skip ? 'SKIP' : 'TODO';
  if (reason && typeof reason === 'string') note = reason;
  return `${symbol} ${name}${duration ? ` (${rounded(duration)}ms)` : ''}${note && ` # ${note}`}\n`;
}

/** @param {Test} test */
function outcomeOf({ skip, todo, error }) {
  if (skip) return 'skipped';
  if (todo) return 'todo';
  if (!error) return 'pass';
  return CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'fail';
}

export class Report {
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #start = now();
  #failures = '';
  #strays = '';
  #isSuccess = true;

  /** @param {Test} test */
  add(test) {
    writeOutput(1, this.#describe(test, ''));
  }

  /** @param {Test} test @param {string} indent @returns {string} */
  #describe(test, indent) {
    const children = test.parent ? test.children : [];
    let text = children.length > 0 ? `${indent}▶ ${test.name}\n` : '';
    for (const child of children) text += this.#describe(child, `${indent}  `);
    text += indent + headline(test);
    for (const message of test.diagnostics) text += `${indent}ℹ ${message}\n`;
    if (test.type === 'suite') this.#counts.suites++;
    else {
      this.#counts.tests++;
      this.#counts[outcomeOf(test)]++;
    }
    if (test.error && !test.todo) this.#isSuccess = false;
    if (test.error && test.error.failureType !== 'subtestsFailed') {
      const cause = inspect(test.error.cause).replaceAll('\n', '\n  ');
      this.#failures += `\ntest at ${placeOf(test)}\n${headline(test)}  ${cause}\n`;
    }
    return text;
  }

  /** @param {unknown} error @param {string} event @param {Test | undefined} test */
  addStrayError(error, event, test) {
    const source = test ? `Test "${test.name}" at ${placeOf(test)}` : 'A resource';
    const effect = test
      ? `and would have caused the test to fail, but instead triggered an ${event} event`
      : `which triggered an ${event} event, caught by the test runner`;
    const text = error instanceof Error ? String(error) : inspect(error);
    this.#strays += `ℹ Error: ${source} generated asynchronous activity after the test ended. This activity created the error "${text}" ${effect}.\n`;
    this.#isSuccess = false;
  }

  /** Prints the summary, and says whether the run succeeded. */
  end() {
    const totals = Object.entries({ ...this.#counts, duration_ms: rounded(now() - this.#start) });
    const summary = totals.map(([name, count]) => `ℹ ${name} ${count}\n`).join('');
    const failures = this.#failures && `\n✖ failing tests:\n${this.#failures}`;
    writeOutput(1, this.#strays + summary + failures);
    return this.#isSuccess;
  }
}
