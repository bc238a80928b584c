// Pending timers. Those of one delay fall due in the order they were armed, so each delay has a
// plain list, and only the lists need a heap. Both orderings use these lists.
//
// Most timers are cleared, so a list that empties and fills again stays where it is in the heap.
// Its place is then too early, and is put right only if it comes to the top.

/** @import { Timeout } from 'gyre:loop/timers' */

export class TimerList {
  /** @param {number} delay */
  constructor(delay) {
    this.delay = delay;
    /** Clearing the first timer leaves it too early, until the list's turn comes. */
    this.due = 0;
    /** Breaks ties: lower goes first. Zero for a list that has been discarded. */
    this.order = 0;
    /** What `due` and `order` were when the list took its place. Zero outside the heap. */
    this.heapDue = 0;
    this.heapOrder = 0;
    /** @type {Timeout | null} */
    this.first = null;
    /** @type {Timeout | null} */
    this.last = null;
    /** @type {TimerList | undefined} */
    this.nextInBucket = undefined;
    /** The crossing and the exact time of the last arming. */
    this.armedIn = 0;
    this.armedAt = 0.5;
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

const FEWEST_BUCKETS = 64;
/** Discarded lists are kept for their delay's next timer: this many, or one for each in use. */
const IDLE_LISTS_KEPT = 16384;

/** @type {(TimerList | undefined)[]} A hash table by delay, which unlike a Map needs no call. */
let buckets = new Array(FEWEST_BUCKETS).fill(undefined);
let listCount = 0;
let listsInUse = 0;
/** @type {TimerList[]} */
let heap = [];

/**
 * Neighbouring delays stay near each other, and round ones spread out.
 * @param {number} delay
 */
const bucketOf = (delay) => (delay + (delay >> 6) + (delay >> 17)) & (buckets.length - 1);

/** @param {number} delay */
export function findList(delay) {
  let list = buckets[bucketOf(delay)];
  while (list !== undefined && list.delay !== delay) list = list.nextInBucket;
  return list;
}

/** @param {TimerList} list */
function addToTable(list) {
  const bucket = bucketOf(list.delay);
  list.nextInBucket = buckets[bucket];
  buckets[bucket] = list;
  listCount++;
}

/** Sizes the table anew, without the discarded lists if there are too many of them. */
function rebuild() {
  const keepsIdle = listCount - listsInUse < Math.max(IDLE_LISTS_KEPT, listsInUse);
  const old = buckets;
  const size = 4 << (31 - Math.clz32(keepsIdle ? listCount : listsInUse + 1));
  buckets = new Array(keepsIdle ? size : Math.max(size, IDLE_LISTS_KEPT)).fill(undefined);
  listCount = 0;
  if (!keepsIdle) heap = [];
  for (let i = 0; i < old.length; i++) {
    for (let list = old[i], next; list !== undefined; list = next) {
      next = list.nextInBucket;
      if (keepsIdle || list.order !== 0) addToTable(list);
      if (!keepsIdle && list.order !== 0) raise(list, heap.length);
    }
  }
}

/**
 * The list for a delay. One that was not in use gets the given key.
 * @param {number} delay
 * @param {number} due
 * @param {number} order
 */
export function listFor(delay, due, order) {
  const list = findList(delay) ?? addList(delay);
  if (list.order === 0) {
    listsInUse++;
    reschedule(list, due, order);
    if (list.heapOrder === 0) raise(list, heap.length);
    // Only an interval, which counts from before its callback, can make the key earlier.
    else if (due < list.heapDue) raise(list, heap.indexOf(list));
  }
  return list;
}

/** @param {number} delay */
function addList(delay) {
  if (listCount === buckets.length) rebuild();
  const list = new TimerList(delay);
  addToTable(list);
  return list;
}

/**
 * Gives a list a later key.
 * @param {TimerList} list
 * @param {number} due
 * @param {number} order
 */
export function reschedule(list, due, order) {
  list.due = due;
  list.order = order;
}

/** @param {TimerList} list */
export function discard(list) {
  if (list.order !== 0) listsInUse--;
  list.order = 0;
}

/** @returns {TimerList | undefined} The list in use that has the earliest key. */
export function firstList() {
  while (heap.length > 0) {
    const top = heap[0];
    if (top.order === top.heapOrder) return top;
    if (top.order === 0) {
      top.heapOrder = 0;
      const last = /** @type {TimerList} */ (heap.pop());
      if (last !== top) sinkFromTop(last);
    } else {
      takeKey(top);
      sinkFromTop(top);
    }
  }
  return undefined;
}

/** @param {TimerList} list */
function takeKey(list) {
  list.heapDue = list.due;
  list.heapOrder = list.order;
}

/**
 * @param {TimerList} a
 * @param {TimerList} b
 */
const goesBefore = (a, b) =>
  a.heapDue < b.heapDue || (a.heapDue === b.heapDue && a.heapOrder < b.heapOrder);

/**
 * @param {TimerList} list
 * @param {number} vacant
 */
function raise(list, vacant) {
  takeKey(list);
  let at = vacant;
  for (; at > 0 && goesBefore(list, heap[(at - 1) >> 1]); at = (at - 1) >> 1) {
    heap[at] = heap[(at - 1) >> 1];
  }
  heap[at] = list;
}

/** @param {TimerList} list */
function sinkFromTop(list) {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && goesBefore(heap[child + 1], heap[child])) child++;
    if (!goesBefore(heap[child], list)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = list;
}
