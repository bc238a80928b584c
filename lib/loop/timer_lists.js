// Pending timers. Those of one delay fall due in the order they were armed, so each delay has a
// plain list, and only the lists need a heap. Both orderings use these lists.

/** @import { Timeout } from 'gyre:loop/timers' */

export class TimerList {
  /** @param {number} delay */
  constructor(delay) {
    this.delay = delay;
    /** The heap's key. Clearing the first timer leaves it too early, until the list's turn comes. */
    this.due = 0;
    /** Breaks ties: lower goes first. */
    this.order = 0;
    /** In the heap, or -1. */
    this.position = -1;
    /** @type {Timeout | null} */
    this.first = null;
    /** @type {Timeout | null} */
    this.last = null;
    /** The exact time and the crossing of the last arming. */
    this.armedAt = 0.5;
    this.armedIn = 0.5;
  }

  /** @param {Timeout} timer */
  append(timer) {
    timer.list = this;
    timer.previous = this.last;
    if (this.last === null) this.first = timer;
    else this.last.next = timer;
    this.last = timer;
  }

  /** @param {Timeout} timer */
  remove(timer) {
    const { previous, next } = timer;
    if (previous === null) this.first = next;
    else previous.next = next;
    if (next === null) this.last = previous;
    else next.previous = previous;
    timer.list = timer.previous = timer.next = null;
  }
}

/** Emptied lists are kept for their delay's next timer, up to this many. */
const MAX_IDLE_LISTS = 8192;

/** @type {Map<number, TimerList>} */
const listsByDelay = new Map();
/** @type {TimerList[]} */
const heap = [];

/** @returns {TimerList | undefined} */
export function firstList() {
  return heap.length === 0 ? undefined : heap[0];
}

/** @param {number} delay */
export function findList(delay) {
  return listsByDelay.get(delay);
}

/**
 * The list for a delay. One that was not in the heap enters it with the given key.
 * @param {number} delay
 * @param {number} due
 * @param {number} order
 */
export function listFor(delay, due, order) {
  let list = listsByDelay.get(delay);
  if (list === undefined) {
    list = new TimerList(delay);
    listsByDelay.set(delay, list);
  }
  if (list.position < 0) {
    list.position = heap.push(list) - 1;
    reschedule(list, due, order);
  }
  return list;
}

/**
 * @param {TimerList} list
 * @param {number} due
 * @param {number} order
 */
export function reschedule(list, due, order) {
  list.due = due;
  list.order = order;
  sift(list, list.position);
}

/** @param {TimerList} list */
export function discard(list) {
  if (list.position < 0) return;
  if (listsByDelay.size - heap.length >= MAX_IDLE_LISTS) listsByDelay.delete(list.delay);
  const last = /** @type {TimerList} */ (heap.pop());
  if (last !== list) sift(last, list.position);
  list.position = -1;
}

/**
 * @param {TimerList} a
 * @param {TimerList} b
 */
const goesBefore = (a, b) => a.due < b.due || (a.due === b.due && a.order < b.order);

/**
 * @param {TimerList} list
 * @param {number} position
 */
function place(list, position) {
  heap[position] = list;
  list.position = position;
}

/**
 * Puts a list into a vacant position, and moves it up or down to where it belongs.
 * @param {TimerList} list
 * @param {number} vacant
 */
function sift(list, vacant) {
  let at = vacant;
  while (at > 0 && goesBefore(list, heap[(at - 1) >> 1])) {
    place(heap[(at - 1) >> 1], at);
    at = (at - 1) >> 1;
  }
  for (let child = 2 * at + 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && goesBefore(heap[child + 1], heap[child])) child++;
    if (!goesBefore(heap[child], list)) break;
    place(heap[child], at);
    at = child;
  }
  place(list, at);
}
