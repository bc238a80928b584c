// Pending timers. Those of one delay fall due in the order they were armed, so each delay has a
// plain list, and only the lists need a heap. Both orderings use these lists.
//
// Most timers are cleared, so a list that empties stays where it is in the heap and serves the next
// new delay. A place that is too early is put right only if it comes to the top.

/** @import { Timeout } from 'gyre:loop/timers' */

export class TimerList {
  delay = 0;
  /** Clearing the first timer leaves it too early, until the list's turn comes. */
  due = 0;
  /** Breaks ties: lower goes first. Zero for a spare list. */
  order = 0;
  /** What `due` and `order` were when the list took its place in the heap. */
  heapDue = 0;
  heapOrder = 0;
  /** In the heap, or -1. */
  position = -1;
  /** @type {Timeout | null} */
  first = null;
  /** @type {Timeout | null} */
  last = null;
  /** @type {TimerList | null} In its bucket, or among the spare ones. */
  next = null;
  /** The crossing and the time of the last arming, as integers that wrap around. */
  armedIn = 0;
  armedAt = 0;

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
/** A table of up to this size is kept after a burst, and so are its spare lists. */
const BUCKETS_KEPT = 4096;

/** @type {(TimerList | null)[]} A hash table by delay, which unlike a Map needs no call. */
let buckets = new Array(FEWEST_BUCKETS).fill(null);
let listsInUse = 0;
/** @type {TimerList | null} */
let spare = null;
/** @type {TimerList[]} */
const heap = [];

/**
 * Neighbouring delays stay near each other, and round ones spread out.
 * @param {number} delay
 */
const bucketOf = (delay) => (delay + (delay >> 6) + (delay >> 17)) & (buckets.length - 1);

/** @param {number} delay */
export function findList(delay) {
  let list = buckets[bucketOf(delay)];
  while (list !== null && list.delay !== delay) list = list.next;
  return list;
}

/** @param {TimerList} list */
function addToTable(list) {
  const bucket = bucketOf(list.delay);
  list.next = buckets[bucket];
  buckets[bucket] = list;
}

/** @param {TimerList} list */
function removeFromTable(list) {
  const bucket = bucketOf(list.delay);
  let before = null;
  for (let each = buckets[bucket]; each !== null && each !== list; each = each.next) before = each;
  if (before === null) buckets[bucket] = list.next;
  else before.next = list.next;
}

function resizeTable() {
  buckets = new Array(4 << (31 - Math.clz32(listsInUse + FEWEST_BUCKETS))).fill(null);
  for (let i = 0; i < heap.length; i++) if (heap[i].order !== 0) addToTable(heap[i]);
}

/**
 * The list for a delay. If there was none, it gets the given key.
 * @param {number} delay
 * @param {number} due
 * @param {number} order
 */
export function listFor(delay, due, order) {
  return findList(delay) ?? addList(delay, due, order);
}

/**
 * @param {number} delay
 * @param {number} due
 * @param {number} order
 */
function addList(delay, due, order) {
  if (listsInUse === buckets.length) resizeTable();
  const list = spare ?? new TimerList();
  spare = list.next;
  list.delay = delay;
  reschedule(list, due, order);
  addToTable(list);
  listsInUse++;
  if (list.position < 0) raise(list, heap.length);
  else if (due < list.heapDue) raise(list, list.position);
  return list;
}

/**
 * Gives a list a later key, or the first list any key.
 * @param {TimerList} list
 * @param {number} due
 * @param {number} order
 */
export function reschedule(list, due, order) {
  list.due = due;
  list.order = order;
}

/** @param {TimerList} list An empty one that is in use. */
export function discard(list) {
  removeFromTable(list);
  listsInUse--;
  list.order = 0;
  list.next = spare;
  spare = list;
}

/** @returns {TimerList | undefined} The list in use that has the earliest key. */
export function firstList() {
  if (buckets.length > BUCKETS_KEPT && listsInUse * 16 < buckets.length) dropSpares();
  while (heap.length > 0) {
    const top = heap[0];
    if (top.order === top.heapOrder) return top;
    if (top.order === 0) {
      top.position = -1;
      const last = /** @type {TimerList} */ (heap.pop());
      if (last !== top) sinkFromTop(last);
    } else {
      takeKey(top);
      sinkFromTop(top);
    }
  }
  return undefined;
}

/** Gives back the memory of a burst. */
function dropSpares() {
  spare = null;
  for (const list of heap.splice(0)) if (list.order !== 0) raise(list, heap.length);
  resizeTable();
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
 * @param {number} position
 */
function place(list, position) {
  heap[position] = list;
  list.position = position;
}

/**
 * @param {TimerList} list
 * @param {number} vacant
 */
function raise(list, vacant) {
  takeKey(list);
  let at = vacant;
  for (; at > 0 && goesBefore(list, heap[(at - 1) >> 1]); at = (at - 1) >> 1) {
    place(heap[(at - 1) >> 1], at);
  }
  place(list, at);
}

/** @param {TimerList} list */
function sinkFromTop(list) {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && goesBefore(heap[child + 1], heap[child])) child++;
    if (!goesBefore(heap[child], list)) break;
    place(heap[child], at);
    at = child;
  }
  place(list, at);
}
