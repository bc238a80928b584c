// A readable stream's buffer. It stands in for readable-stream's linked list, which allocates an
// entry for every chunk.

import { Buffer } from 'gyre:buffer/buffer';

const INITIAL_CAPACITY = 4;
const LARGE_CAPACITY = 1024;
/** @type {any[]} Most sockets and requests never buffer a chunk. */
const NO_SLOTS = [];

export class ChunkQueue {
  /** @type {any[]} A ring, whose size is a power of two. */
  #slots = NO_SLOTS;
  #start = 0;
  length = 0;

  #grow() {
    const slots = this.#slots;
    const wider = new Array(slots.length * 2 || INITIAL_CAPACITY);
    for (let i = 0; i < this.length; i++) wider[i] = slots[(this.#start + i) & (slots.length - 1)];
    this.#slots = wider;
    this.#start = 0;
  }

  /** @param {unknown} chunk */
  push(chunk) {
    if (this.length === this.#slots.length) this.#grow();
    const slots = this.#slots;
    slots[(this.#start + this.length++) & (slots.length - 1)] = chunk;
  }

  /** @param {unknown} chunk */
  unshift(chunk) {
    if (this.length === this.#slots.length) this.#grow();
    this.#start = (this.#start - 1) & (this.#slots.length - 1);
    this.#slots[this.#start] = chunk;
    this.length++;
  }

  first() {
    return this.#slots[this.#start];
  }

  shift() {
    if (this.length === 0) return undefined;
    const slots = this.#slots;
    const start = this.#start;
    const chunk = slots[start];
    slots[start] = undefined;
    this.#start = (start + 1) & (slots.length - 1);
    // A burst does not keep its memory.
    if (--this.length === 0 && slots.length > LARGE_CAPACITY) {
      this.#slots = NO_SLOTS;
      this.#start = 0;
    }
    return chunk;
  }

  clear() {
    while (this.length > 0) this.shift();
  }

  *[Symbol.iterator]() {
    for (let i = 0; i < this.length; i++) {
      yield this.#slots[(this.#start + i) & (this.#slots.length - 1)];
    }
  }

  /** @param {string} separator */
  join(separator) {
    return this.length === 1 ? this.first() : [...this].join(separator);
  }

  /** @param {number} byteCount */
  concat(byteCount) {
    return Buffer.concat([...this], byteCount);
  }

  /**
   * Takes `count` bytes or characters, which the queue must have.
   * @param {number} count
   * @param {unknown} holdsText
   */
  consume(count, holdsText) {
    const first = this.#take(count);
    if (first.length === count) return first;
    const parts = [first];
    for (let taken = first.length; taken < count; taken += parts[parts.length - 1].length) {
      parts.push(this.#take(count - taken));
    }
    return holdsText ? parts.join('') : Buffer.concat(parts, count);
  }

  /** @param {number} limit */
  #take(limit) {
    const chunk = this.first();
    if (chunk.length <= limit) return this.shift();
    this.#slots[this.#start] = chunk.slice(limit);
    return chunk.slice(0, limit);
  }
}
