// The root of a process's tests: it starts them, takes stray errors, and ends the run.

import { queueMicrotask } from 'gyre:loop/microtasks';
import { nextTick } from 'gyre:loop/ticks';
import { process } from 'gyre:process/object';
import { Report } from 'gyre:test_runner/report';
import { owner, Test } from 'gyre:test_runner/test';

const STALLED = 'Promise resolution is still pending but the event loop has already resolved';

/** @type {Test} */
let root;
/** @type {Report} */
let report;
let reported = 0;
let isOpening = false;

export function getRoot() {
  if (root) return root;
  root = new Test(undefined, 'test', '<root>', {}, () => {});
  report = new Report();
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.on(event, (/** @type {unknown} */ error) => blame(error, event));
  }
  process.on('beforeExit', () => {
    if (reported === root.children.length) tearDown();
    else nextTick(cancel, root);
  });
  process.on('exit', finish);
  return root;
}

/** @param {Test} test A new child of the root. */
export function watch(test) {
  test.ended.promise.then(() => {
    while (root.children[reported]?.state === 'done') report.add(root.children[reported++]);
    if (reported === root.children.length) tearDown();
  });
  if (isOpening) return;
  isOpening = true;
  queueMicrotask(() => {
    isOpening = false;
    keepOnly(root);
    root.open();
  });
}

/** Where some waiting tests have `only`, drops their siblings. @param {Test} test @returns {boolean} */
function keepOnly(test) {
  const chosen = new Set(
    test.children.filter((child) => child.state === 'queued' && keepOnly(child)),
  );
  if (chosen.size === 0) return test.only;
  test.children = test.children.filter((child) => child.state !== 'queued' || chosen.has(child));
  return true;
}

async function tearDown() {
  for (const hook of root.hooks.after.splice(0)) await root.attempt(hook, 'hookFailed');
}

/** @param {Test} test */
function cancel(test) {
  for (const child of test.children) {
    if (child.state !== 'done') child.stop(STALLED, 'cancelledByParent');
  }
}

/** @param {unknown} error @param {string} event */
function blame(error, event) {
  const test = /** @type {Test | undefined} */ (owner.getStore());
  if (test && test.state !== 'done') test.stop(error, event);
  else report.addStrayError(error, event, test);
}

/** @param {number} code */
function finish(code) {
  cancel(root);
  for (const test of root.children.slice(reported)) report.add(test);
  if (root.error) report.add(root);
  if (!report.end() && code === 0) process.exitCode = 1;
}
