// The writes of one tick to a chunked body, which leave as one chunk.

/** @typedef {import('gyre:http/body').Callback} Callback */

/** A longer text is not worth copying to join it to its neighbours. */
const LONGEST_JOINED = 1 << 16;

/** @type {(data: unknown, encoding: unknown) => boolean} */
export const isJoinable = (data, encoding) =>
  typeof data === 'string' && data.length < LONGEST_JOINED && (!encoding || encoding === 'utf8');

/** @param {string} text Joined to a high surrogate, it would take fewer bytes than were counted. */
const startsWithLowSurrogate = (text) => (text.charCodeAt(0) & 0xfc00) === 0xdc00;

export class Batch {
  /** In bytes. */
  size = 0;
  /** @type {{ data: any, encoding: BufferEncoding | null | undefined }[]} */
  #parts = [];
  /** @type {Callback[]} */
  #callbacks = [];

  /**
   * @param {any} data
   * @param {BufferEncoding | undefined} encoding
   * @param {number} size
   * @param {Callback | undefined} callback
   */
  add(data, encoding, size, callback) {
    this.size += size;
    if (callback) this.#callbacks.push(callback);
    const last = this.#parts.at(-1);
    const canJoin = last && isJoinable(last.data, last.encoding) && isJoinable(data, encoding);
    if (canJoin && !startsWithLowSurrogate(data)) last.data += data;
    else if (size > 0) this.#parts.push({ data, encoding });
  }

  /** @param {Error | null} [error] */
  settle(error) {
    for (const callback of this.#callbacks) callback(error);
  }

  /**
   * @param {any} message
   * @returns {boolean} Whether there is room for more.
   */
  sendTo(message) {
    const parts = this.#parts;
    /** @type {Callback | undefined} */
    const onSent = this.#callbacks.length > 0 ? (error) => this.settle(error) : undefined;
    // An empty chunk would end the body.
    if (this.size === 0) return message._send('', null, onSent);
    const sizeLine = `${this.size.toString(16)}\r\n`;
    if (parts.length === 1 && isJoinable(parts[0].data, parts[0].encoding)) {
      return message._send(`${sizeLine}${parts[0].data}\r\n`, null, onSent);
    }
    const { socket } = message;
    socket?.cork();
    message._send(sizeLine);
    for (const { data, encoding } of parts) message._send(data, encoding);
    const hasRoom = message._send('\r\n', null, onSent);
    socket?.uncork();
    return hasRoom;
  }
}
