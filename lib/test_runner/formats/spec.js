// The `spec` and `dot` reports, which are for people.

import { inspect } from 'gyre:internal/inspect/inspect';
import { placeOf } from 'gyre:test_runner/report';

const DOTS_IN_A_LINE = 20;

/** @param {any} data */
function headline({ name, skip, todo, expectFailure, details: { error, duration_ms } }) {
  let symbol = skip ? '﹣' : '✔';
  if (error) symbol = todo ? '⚠' : '✖';
  const reason = skip || todo;
  let note = expectFailure ? 'EXPECTED FAILURE' : '';
  if (reason) note = skip ? 'SKIP' : 'TODO';
  if (reason && typeof reason === 'string') note = reason;
  return `${symbol} ${name}${duration_ms ? ` (${duration_ms}ms)` : ''}${note && ` # ${note}`}\n`;
}

/** @param {any} data */
const explain = (data) =>
  `${headline(data)}  ${inspect(data.details.error.cause).replaceAll('\n', '\n  ')}\n`;

/** @returns {import('gyre:test_runner/report').Format} */
export function spec() {
  let failures = '';
  /** @type {any} The last test to start, until it ends or a child starts. */
  let open;
  return (event) => {
    if (event === null) return failures && `\n✖ failing tests:\n${failures}`;
    const { type, data } = event;
    const indent = '  '.repeat(data.nesting);
    if (type === 'test:start') {
      const heading = open ? `${'  '.repeat(open.nesting)}▶ ${open.name}\n` : '';
      open = data;
      return heading;
    }
    if (type === 'test:diagnostic') return `${indent}ℹ ${data.message}\n`;
    if (type === 'test:stdout' || type === 'test:stderr') return data.message;
    if (type !== 'test:pass' && type !== 'test:fail') return '';
    open = undefined;
    if (type === 'test:fail' && data.details.error.failureType !== 'subtestsFailed') {
      failures += `\ntest at ${placeOf(data)}\n${explain(data)}`;
    }
    return indent + headline(data);
  };
}

/** @returns {import('gyre:test_runner/report').Format} */
export function dot() {
  let failures = '';
  let count = 0;
  return (event) => {
    if (event === null) return `\n${failures && `\nFailed tests:\n\n${failures}`}`;
    const isFailure = event.type === 'test:fail';
    if (!isFailure && event.type !== 'test:pass') return '';
    if (isFailure) failures += explain(event.data);
    return (isFailure ? 'X' : '.') + (++count % DOTS_IN_A_LINE === 0 ? '\n' : '');
  };
}
