import { getAsyncContext, setAsyncContext } from 'gyre:loop/context';

const FIELDS = 4;
const FIRST_LENGTH = 256 * FIELDS;
const { apply } = Reflect;

/** @param {number} length */
const emptySlots = (length) => new Array(length).fill(undefined);

/** Callbacks in order of arrival. A ring of their fields, so that queueing one allocates nothing. */
export class CallbackQueue {
  /** @type {any[]} Its length is a power of two. */
  #slots = emptySlots(FIRST_LENGTH);
  #head = 0;
  #tail = 0;

  isEmpty() {
    return this.#head === this.#tail;
  }

  /**
   * @param {Function} callback
   * @param {unknown[] | undefined} args
   * @param {number} id
   */
  push(callback, args, id) {
    const slots = this.#slots;
    const at = this.#tail;
    slots[at] = callback;
    slots[at + 1] = args;
    slots[at + 2] = getAsyncContext();
    slots[at + 3] = id;
    this.#tail = (at + FIELDS) & (slots.length - 1);
    if (this.#tail === this.#head) this.#grow();
  }

  /** @returns {number} */
  nextId() {
    return this.#slots[this.#head + 3];
  }

  /** Removes the oldest callback, and calls it in the async context that it was queued from. */
  runNext() {
    const slots = this.#slots;
    const at = this.#head;
    const callback = slots[at];
    const args = slots[at + 1];
    setAsyncContext(slots[at + 2]);
    slots[at] = slots[at + 1] = slots[at + 2] = undefined;
    this.#head = (at + FIELDS) & (slots.length - 1);
    if (args === undefined) callback();
    else apply(callback, undefined, args);
  }

  /** Gives back the memory of a burst, once it has run. */
  trim() {
    if (this.#slots.length <= 64 * FIRST_LENGTH || !this.isEmpty()) return;
    this.#slots = emptySlots(FIRST_LENGTH);
    this.#head = this.#tail = 0;
  }

  #grow() {
    const full = this.#slots;
    const slots = new Array(full.length * 2);
    for (let i = 0; i < full.length; i++) slots[i] = full[(this.#head + i) & (full.length - 1)];
    this.#slots = slots;
    this.#head = 0;
    this.#tail = full.length;
  }
}
