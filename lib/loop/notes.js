// What the queues report while `mode.isObserved`: to the loop's observer, and to async hooks.

import { mode } from 'gyre:loop/state';
import * as native from 'gyre:native/loop';

/** @typedef {{ id: number }} Task A tick, a timer or an immediate. */

/**
 * A timer is scheduled again each time that it is armed.
 * @param {Task} task
 * @param {number} kind
 * @param {number} delay
 */
export function noteScheduled(task, kind, delay) {
  native.noteScheduled(task.id, kind, delay);
  mode.hooks?.scheduled(task, kind);
}

/** @param {Task} task */
export function noteCallbackBegin(task) {
  native.noteCallbackBegin(task.id);
  mode.hooks?.begin(task);
}

/** @param {Task} task */
export function noteCallbackEnd(task) {
  mode.hooks?.end(task);
  native.noteCallbackEnd(task.id);
}

/** @param {Task} task */
export function noteRetired(task) {
  mode.hooks?.retired(task);
  native.noteRetired(task.id);
}
