// Which tests run: `only`, and the name and skip patterns.

import { getOption, getOptions } from 'gyre:boot/launch';

/** @typedef {import('gyre:test_runner/test').Test} Test */

/** A pattern may be written as `/source/flags`. @param {string} option */
const patternsOf = (option) =>
  getOptions(option).map((text) => {
    const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
    return new RegExp(source, flags);
  });

const wanted = patternsOf('test-name-pattern');
const unwanted = patternsOf('test-skip-pattern');

/** By its own name, an ancestor's, or all of them joined. @param {Test} test @param {RegExp[]} patterns */
const matches = ({ path }, patterns) =>
  [...path, path.join(' ')].some((name) => patterns.some((pattern) => name.search(pattern) >= 0));

/** @param {Test} test */
export const passesPatterns = (test) =>
  (wanted.length === 0 || matches(test, wanted)) &&
  (unwanted.length === 0 || !matches(test, unwanted));

/** @param {Test} test @returns {boolean} */
const hasOnly = (test) => test.only || test.children.some(hasOnly);

/**
 * Drops the waiting tests under `parent` that are not to run.
 * @param {Test} parent
 * @param {boolean} followsOnly
 */
export function prune(parent, followsOnly) {
  const isForced = !parent.parent && getOption('test-only') !== undefined;
  const needsOnly = isForced || (followsOnly && parent.children.some(hasOnly));
  parent.children = parent.children.filter((child) => {
    if (child.state !== 'queued') return true;
    if (needsOnly && !hasOnly(child)) return false;
    prune(child, followsOnly);
    // A suite that failed to build must be seen, whatever it would have held.
    return child.children.length > 0 || child.error || passesPatterns(child);
  });
}
