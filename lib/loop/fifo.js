const LENGTH = 512;

/** @type {any[]} The slot after the last value links to the next chunk. */
const BLANK = Array.from({ length: LENGTH + 1 });

/**
 * Not `new Array(LENGTH + 1)`: where V8 inlines that into a loop, it drops the loop's check for
 * interrupts, and a worker can no longer be terminated (test/faults/full_heaps.cjs).
 */
const newChunk = () => BLANK.slice();

/**
 * Values in order of arrival, in a chain of short arrays. Unlike a ring it never copies, and gives
 * back the memory of a burst as that runs. A busy queue's arrays are also young, which spares the
 * collector a record of every young value stored in them.
 * @template T
 */
export class Fifo {
  #reading = newChunk();
  #writing = this.#reading;
  #readAt = 0;
  #writeAt = 0;

  /** @param {T} value */
  push(value) {
    if (this.#writeAt === LENGTH) this.#extend();
    this.#writing[this.#writeAt++] = value;
  }

  /** @returns {T | undefined} */
  shift() {
    if (this.#readAt === this.#writeAt && this.#reading === this.#writing) return undefined;
    if (this.#readAt === LENGTH) this.#advance();
    const at = this.#readAt++;
    const value = this.#reading[at];
    this.#reading[at] = undefined;
    return value;
  }

  #extend() {
    const chunk = newChunk();
    this.#writing[LENGTH] = chunk;
    this.#writing = chunk;
    this.#writeAt = 0;
  }

  #advance() {
    const spent = this.#reading;
    this.#reading = spent[LENGTH];
    this.#readAt = 0;
    // Or an old chunk that is garbage would keep every later one through a minor collection.
    spent[LENGTH] = undefined;
  }
}
