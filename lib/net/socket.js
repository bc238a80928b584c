// net.Socket: a Duplex on a `StreamHandle`. A socket can be made without one and get it later, by
// `_attach`, which is where connecting belongs.

import { Buffer } from 'gyre:buffer/buffer';
import { errnoError } from 'gyre:internal/errno';
import { codedError, invalidArgValue, notImplemented, outOfRange } from 'gyre:internal/errors';
import { withOptionalNew } from 'gyre:internal/optional_new';
import { requireFunction, requireInt32, requireNumber } from 'gyre:internal/validate';
import { nextTick } from 'gyre:loop/ticks';
import { clearTimeout, setTimeout } from 'gyre:loop/timers';
import { descriptorType } from 'gyre:native/stdio';
import { openPipe, toChunk } from 'gyre:net/handle';
import { Duplex } from 'gyre:stream/classes';

/** @typedef {import('gyre:net/handle').StreamHandle} StreamHandle */
/** @typedef {import('gyre:net/handle').Chunk} Chunk */
/** @typedef {(error?: Error | null) => void} Callback */

/** @param {unknown} fd */
function openDescriptor(fd) {
  requireInt32(fd, 'fd', 0);
  const type = descriptorType(fd);
  if (type === 'pipe' || type === 'tcp') return openPipe(fd);
  throw codedError(TypeError, 'ERR_INVALID_FD_TYPE', `Unsupported fd type: ${type.toUpperCase()}`);
}

export class Socket extends Duplex {
  connecting = false;
  /** @type {StreamHandle | null} */
  _handle = null;

  /** @type {StreamHandle | undefined} Kept after the close, for its counts. */
  #lastHandle;
  /** @type {import('gyre:loop/timers').Timeout | undefined} */
  #idleTimer;

  /** @param {any} [options] Those of a Duplex, and `fd` or `handle`. */
  constructor(options = {}) {
    for (const name of ['objectMode', 'readableObjectMode', 'writableObjectMode']) {
      if (options[name]) throw invalidArgValue(`options.${name}`, true, 'is not supported');
    }
    super({
      ...options,
      allowHalfOpen: Boolean(options.allowHalfOpen),
      autoDestroy: true,
      decodeStrings: false,
      // It comes from the handle's close callback instead.
      emitClose: false,
    });
    const handle = options.handle ?? (options.fd === undefined ? null : openDescriptor(options.fd));
    if (handle === null) return;
    this._attach(handle);
    if (options.readable !== false && !options.manualStart) this.read(0);
  }

  /** @param {StreamHandle} handle */
  _attach(handle) {
    this._handle = handle;
    this.#lastHandle = handle;
    handle.onData = (data) => {
      this.#idleTimer?.refresh();
      if (!this.push(data)) handle.readStop();
    };
    handle.onEnd = (status) => {
      if (status < 0) {
        this.destroy(errnoError(status, 'read'));
        return;
      }
      this.push(null);
      // So that `end` comes even if nothing is reading.
      this.read(0);
    };
  }

  get pending() {
    return this._handle === null || this.connecting;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize() {
    return this._handle === null ? undefined : this.writableLength;
  }

  get bytesRead() {
    return this.#lastHandle?.bytesRead ?? 0;
  }

  /** Counts what is still buffered too. */
  get bytesWritten() {
    let count = this.#lastHandle?.bytesWritten ?? 0;
    for (const { chunk, encoding } of this.writableBuffer) {
      count += Buffer.byteLength(chunk, encoding);
    }
    return count;
  }

  connect() {
    throw notImplemented('net.Socket.connect');
  }

  /** A pipe or terminal has no address. */
  address() {
    return {};
  }

  /** Means something only for TCP. */
  setNoDelay() {
    return this;
  }

  /** Means something only for TCP. */
  setKeepAlive() {
    return this;
  }

  ref() {
    this._handle?.ref();
    return this;
  }

  unref() {
    this._handle?.unref();
    return this;
  }

  /**
   * @param {unknown} milliseconds
   * @param {unknown} [onTimeout]
   */
  setTimeout(milliseconds, onTimeout) {
    if (this.destroyed) return this;
    requireNumber(milliseconds, 'msecs');
    if (!Number.isFinite(milliseconds) || milliseconds < 0) {
      throw outOfRange('msecs', 'a non-negative finite number', milliseconds);
    }
    if (onTimeout !== undefined) requireFunction(onTimeout, 'callback');
    this.timeout = milliseconds;
    this.#stopIdleTimer();
    if (milliseconds > 0) {
      this.#idleTimer = setTimeout(() => this.emit('timeout'), milliseconds).unref();
    }
    if (onTimeout !== undefined) this[milliseconds > 0 ? 'once' : 'off']('timeout', onTimeout);
    return this;
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  /**
   * @param {unknown} chunk
   * @param {any} [encoding]
   * @param {any} [callback]
   */
  write(chunk, encoding, callback) {
    if (!this.writableEnded || this.allowHalfOpen || !this.readableEnded) {
      return super.write(chunk, encoding, callback);
    }
    const error = Object.assign(new Error('This socket has been ended by the other party'), {
      code: 'EPIPE',
    });
    const done = typeof encoding === 'function' ? encoding : callback;
    if (typeof done === 'function') nextTick(done, error);
    this.destroy(error);
    return false;
  }

  _read() {
    const status = this._handle?.readStart() ?? 0;
    if (status < 0) this.destroy(errnoError(status, 'read'));
  }

  /**
   * @param {unknown} chunk
   * @param {BufferEncoding} encoding
   * @param {Callback} callback
   */
  _write(chunk, encoding, callback) {
    this.#send(toChunk(chunk, encoding), callback);
  }

  /**
   * @param {{ chunk: unknown, encoding: BufferEncoding }[]} writes
   * @param {Callback} callback
   */
  _writev(writes, callback) {
    this.#send(
      writes.map(({ chunk, encoding }) => toChunk(chunk, encoding)),
      callback,
    );
  }

  /** @param {Callback} callback */
  _final(callback) {
    const handle = this._handle;
    // It fails only if there is no reader, or no way to tell one. Neither concerns a finished writer.
    if (handle === null || handle.isClosed || handle.shutdown(() => callback()) < 0) callback();
  }

  /**
   * @param {Error | null} error
   * @param {Callback} callback
   */
  _destroy(error, callback) {
    const handle = this._handle;
    const emitClose = () => this.emit('close', Boolean(error));
    this.connecting = false;
    this._handle = null;
    this.#stopIdleTimer();
    callback(error);
    if (handle === null) nextTick(emitClose);
    else handle.close(emitClose);
  }

  /**
   * @param {Chunk | Chunk[]} data
   * @param {Callback} callback
   */
  #send(data, callback) {
    const handle = this._handle;
    if (handle === null || handle.isClosed) {
      callback(codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
      return;
    }
    const result = handle.write(data);
    if (result > 0) handle.afterQueued(result, (status) => this.#afterWrite(status, callback));
    else this.#afterWrite(result, callback);
  }

  /**
   * @param {number} status
   * @param {Callback} callback
   */
  #afterWrite(status, callback) {
    this.#idleTimer?.refresh();
    callback(status < 0 ? errnoError(status, 'write') : null);
  }

  #stopIdleTimer() {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
  }
}

export const PublicSocket = withOptionalNew(Socket);
