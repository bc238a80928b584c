// What all of the queues share.

import { QUEUE_STATE_BYTES, TIMERS_DUE } from 'gyre:native/loop';

/** The `QueueState` of src/loop/queue_state.h. An explicit buffer keeps it at a fixed address. */
export const queueState = new Float64Array(new ArrayBuffer(QUEUE_STATE_BYTES));
queueState[TIMERS_DUE] = Number.POSITIVE_INFINITY;

/** Set once, before the script starts. */
export const mode = {
  /** The `node` ordering: drain after each timer and immediate, not after each phase. */
  drainsAfterEach: false,
  /** Whether anything listens to the `note...` functions of gyre:native/loop. */
  isObserved: false,
};

let lastTaskId = -1;

/** Odd, since C++ hands out the even ids. */
export function newTaskId() {
  lastTaskId += 2;
  return lastTaskId;
}
