// Connects a run's events to the reporters and destinations that the command line names.

import { getOptions } from 'gyre:boot/launch';
import { loadBuiltin } from 'gyre:boot/loader';
import { invalidArgValue, notImplemented } from 'gyre:internal/errors';
import { writeOutput } from 'gyre:process/output';

/** @typedef {import('gyre:test_runner/report').Sink} Sink */

/** @type {Record<string, () => import('gyre:test_runner/report').Format>} */
export const FORMATS = {
  dot: () => loadBuiltin('gyre:test_runner/formats/spec').dot(),
  junit: () => loadBuiltin('gyre:test_runner/formats/junit').junit(),
  spec: () => loadBuiltin('gyre:test_runner/formats/spec').spec(),
  tap: () => loadBuiltin('gyre:test_runner/formats/tap').tap(),
  lcov() {
    throw notImplemented('Test coverage');
  },
};

/** A custom reporter needs the loop to be running when the run ends. */
export const hasCustomReporter = () =>
  getOptions('test-reporter').some((name) => !Object.hasOwn(FORMATS, name));

/** Relative to the working directory. @param {string} specifier @returns {Promise<any>} */
export function importHere(specifier) {
  const referrer = loadBuiltin('gyre:path/posix').resolve('[test]');
  return loadBuiltin('gyre:modules/esm/loader').importFrom(specifier, [], referrer, false);
}

/** @param {string} destination @returns {(text: string) => void} */
function openDestination(destination) {
  if (destination === 'stdout') return (text) => writeOutput(1, text);
  if (destination === 'stderr') return (text) => writeOutput(2, text);
  /** @type {any} */
  const { openSync, writeFileSync } = loadBuiltin('gyre:node/fs').default;
  const fd = openSync(destination, 'w');
  return (text) => writeFileSync(fd, text);
}

/** @param {string} name @param {(text: string) => void} write @returns {Sink} */
function openReporter(name, write) {
  if (Object.hasOwn(FORMATS, name)) {
    const format = FORMATS[name]();
    return (event) => {
      const text = format(event);
      if (text) write(text);
    };
  }
  /** @type {any} */
  const { Readable, compose } = loadBuiltin('gyre:node/stream').default;
  const events = new Readable({ objectMode: true, read() {} });
  importHere(name)
    .then(async ({ default: reporter }) => {
      const isClass = typeof reporter?.prototype?.pipe === 'function';
      for await (const text of compose(events, isClass ? new reporter() : reporter))
        write(String(text));
    })
    .catch((error) => {
      loadBuiltin('gyre:process/fatal_report').printFatal(error, undefined);
      loadBuiltin('gyre:process/exit').exit(7);
    });
  return (event) => events.push(event);
}

/** @returns {Sink} */
export function openReporters() {
  const names = getOptions('test-reporter');
  const destinations = getOptions('test-reporter-destination');
  if (names.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length) {
    throw invalidArgValue(
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  const sinks = names.map((name, i) => openReporter(name, openDestination(destinations[i])));
  return (event) => {
    for (const sink of sinks) sink(event);
  };
}
