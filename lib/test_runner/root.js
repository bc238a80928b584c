// The root of a process's tests: it starts them, takes stray errors, and ends the run.

import { getOption } from 'gyre:boot/launch';
import { queueMicrotask } from 'gyre:loop/microtasks';
import { nextTick } from 'gyre:loop/ticks';
import { setTimeout } from 'gyre:loop/timers';
import { process } from 'gyre:process/object';
import { Report } from 'gyre:test_runner/report';
import { hasCustomReporter, openReporters } from 'gyre:test_runner/reporters';
import { prune } from 'gyre:test_runner/selection';
import { owner, Test } from 'gyre:test_runner/test';
import { MARKER_VARIABLE, sinkToRunner } from 'gyre:test_runner/wire';

const REPORTER_GRACE_MS = 1000;
const STALLED = 'Promise resolution is still pending but the event loop has already resolved';

/** @type {Test} */
let root;
/** @type {Report} */
let report;
let reported = 0;
let isOpening = false;
let isFinished = false;
let isLoading = false;

/** Set under `gyre --test`, and kept from this process's own children. */
const marker = process.env[MARKER_VARIABLE];
delete process.env[MARKER_VARIABLE];

export function getRoot() {
  if (root) return root;
  root = new Test(
    undefined,
    'test',
    '<root>',
    { timeout: Number(getOption('test-timeout')) || undefined },
    () => {},
  );
  report = new Report(marker ? sinkToRunner(marker) : openReporters());
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.on(event, (/** @type {unknown} */ error) => blame(error, event));
  }
  process.on('beforeExit', () => {
    if (reported < root.children.length) nextTick(cancel, root);
    else if (hasCustomReporter()) tearDown().then(() => finish(0));
    else tearDown();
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
    prune(root, !marker || getOption('test-only') !== undefined);
    root.open();
  });
}

/**
 * Keeps the run open while several files declare their tests.
 * @param {() => Promise<void>} load
 */
export async function runTogether(load) {
  getRoot();
  isLoading = true;
  await load().catch((error) => root.fail(error, 'testCodeFailure'));
  isLoading = false;
  if (reported === root.children.length) tearDown();
}

async function tearDown() {
  if (isLoading) return;
  for (const hook of root.hooks.after.splice(0)) await root.attempt(hook, 'hookFailed');
  if (!getOption('test-force-exit')) return;
  if (hasCustomReporter()) finish(0);
  // Time for a custom reporter to finish, if something else holds the process open.
  setTimeout(() => process.exit(), hasCustomReporter() ? REPORTER_GRACE_MS : 0).unref();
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
  if (isFinished) return;
  isFinished = true;
  cancel(root);
  for (const test of root.children.slice(reported)) report.add(test);
  if (root.error) report.add(root);
  report.end(!marker);
  if (!report.isSuccess && code === 0) process.exitCode = 1;
}
