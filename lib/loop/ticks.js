// The queue of process.nextTick. src/engine/crossing.cc decides when it runs.

import { requireFunction } from 'gyre:internal/validate';
import { CallbackQueue } from 'gyre:loop/callback_queue';
import { mode, newTaskId, queueState } from 'gyre:loop/state';
import {
  noteCallbackBegin,
  noteCallbackEnd,
  noteRetired,
  noteScheduled,
  TICK,
  TICKS_QUEUED,
} from 'gyre:native/loop';

const ticks = new CallbackQueue();
let isAccepting = true;

/**
 * @template {any[]} Args
 * @param {(...args: Args) => unknown} callback
 * @param {Args} args
 */
export function nextTick(callback, ...args) {
  requireFunction(callback, 'callback');
  if (!isAccepting) return;
  let id = 0;
  if (mode.isObserved) {
    id = newTaskId();
    noteScheduled(id, TICK, 0);
  }
  ticks.push(callback, args.length === 0 ? undefined : args, id);
  queueState[TICKS_QUEUED] = 1;
}

/** A tick that an `exit` listener queues never runs (exit-listener-runs-promises-not-ticks). */
export function refuseTicks() {
  isAccepting = false;
}

/** Runs ticks until there are none, the ones that they queue included. */
export function runTicks() {
  const { isObserved } = mode;
  while (!ticks.isEmpty()) {
    if (isObserved) runObservedTick();
    else ticks.runNext();
  }
  queueState[TICKS_QUEUED] = 0;
  ticks.trim();
}

function runObservedTick() {
  const id = ticks.nextId();
  noteCallbackBegin(id);
  try {
    ticks.runNext();
  } finally {
    noteCallbackEnd(id);
    noteRetired(id);
  }
}
