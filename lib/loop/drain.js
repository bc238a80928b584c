// The drain. src/engine/crossing.cc starts each one, and takes what it throws.

import { hasMicrotasks } from 'gyre:loop/microtasks';
import { reportRejections } from 'gyre:loop/rejections';
import { mode, queueState } from 'gyre:loop/state';
import { runTicks } from 'gyre:loop/ticks';
import { drain, REJECTIONS_QUEUED, runMicrotasks, TICKS_QUEUED } from 'gyre:native/loop';

/** Even with no microtask to run, a checkpoint lets go of the targets of WeakRefs. */
const needsCheckpoint = () => hasMicrotasks() || mode.isObserved || mode.exposesGc;

/** All ticks, then all microtasks, until both are empty; then unhandled rejections. */
export function drainQueues() {
  for (;;) {
    runTicks();
    if (needsCheckpoint() && !runMicrotasks()) return;
    if (queueState[TICKS_QUEUED] !== 0) continue;
    if (queueState[REJECTIONS_QUEUED] === 0) return;
    reportRejections();
  }
}

/** A drain in the middle of a crossing, as the `node` ordering has between two callbacks. */
export function drainBetween() {
  const isQueued = queueState[TICKS_QUEUED] + queueState[REJECTIONS_QUEUED] !== 0;
  if (isQueued || needsCheckpoint()) drain();
}
