// The message channel between a parent and a child. Its end in the parent belongs to a
// ChildProcess, and its end in the child to `process`.

import { makeFraming } from 'gyre:child_process/framing';
import { errnoError } from 'gyre:internal/errno';
import { codedError, invalidArgType, missingArgs, notImplemented } from 'gyre:internal/errors';
import { requireObject } from 'gyre:internal/validate';
import { nextTick } from 'gyre:loop/ticks';
import { openPipe } from 'gyre:net/handle';
import { process } from 'gyre:process/object';

/** @typedef {import('gyre:net/handle').StreamHandle} StreamHandle */

/** With this many bytes unsent, `send` returns false. */
const BACKLOG_LIMIT = 128 * 1024;
const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];

/** @param {any} message */
const isInternal = (message) => typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd);

/** @param {unknown[]} rest `[handle], [options], [callback]` */
function toCallback(rest) {
  const callback = rest.find((arg) => typeof arg === 'function');
  const [handle, options] = callback === undefined ? rest : rest.slice(0, rest.indexOf(callback));
  if (options !== undefined) requireObject(options, 'options');
  if (!handle) return /** @type {((error: Error | null) => void) | undefined} */ (callback);
  if (Object(handle)._handle !== undefined) throw notImplemented('Sending a handle to a process');
  throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

class Channel {
  /** @type {unknown[]} Messages that came before any listener. */
  #unheard = [];
  /** Whether the script has called `ref` or `unref`, and so decides for itself. */
  isRefChosen = false;

  /**
   * @param {any} owner
   * @param {StreamHandle} handle
   * @param {string | undefined} serialization
   * @param {() => void} onClosed
   */
  constructor(owner, handle, serialization, onClosed) {
    this.owner = owner;
    this.handle = handle;
    this.framing = makeFraming(serialization);
    this.onClosed = onClosed;

    const deliver = (/** @type {unknown} */ message) => this.#deliver(message);
    handle.onData = (data) => {
      for (const message of this.framing.decode(data)) nextTick(deliver, message);
    };
    handle.onEnd = () => {
      owner.connected = false;
      this.#close();
    };
    owner.on('newListener', (/** @type {unknown} */ name) => {
      if (name !== 'message' || this.#unheard.length === 0) return;
      nextTick(() => this.#unheard.splice(0).forEach(deliver));
    });
    handle.readStart();
  }

  /**
   * @param {unknown} message
   * @param {unknown[]} rest
   */
  send(message, rest) {
    if (message === undefined) throw missingArgs('message');
    if (!MESSAGE_TYPES.includes(typeof message)) {
      throw invalidArgType('message', MESSAGE_TYPES, message);
    }
    const callback = rest.length === 0 ? undefined : toCallback(rest);
    const { owner, handle } = this;
    const result = owner.connected ? handle.write(this.framing.encode(message)) : undefined;
    if (result === undefined || result < 0) {
      const error =
        result === undefined
          ? codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed')
          : errnoError(result, 'write');
      nextTick(callback ?? (() => owner.emit('error', error)), error);
      return false;
    }
    if (result > 0) handle.afterQueued(result, (status) => this.#afterWrite(status, callback));
    else if (callback !== undefined) nextTick(callback, null);
    return handle.writeQueueSize < BACKLOG_LIMIT;
  }

  /** Messages that are already sent still go out. */
  disconnect() {
    if (!this.owner.connected) {
      const message = 'IPC channel is already disconnected';
      this.owner.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', message));
      return;
    }
    this.owner.connected = false;
    this.owner.channel = null;
    if (this.handle.writeQueueSize === 0) nextTick(() => this.#close());
  }

  /** @param {unknown} message */
  #deliver(message) {
    if (isInternal(message)) this.owner.emit('internalMessage', message, undefined);
    else if (this.owner.listenerCount('message') === 0) this.#unheard.push(message);
    else this.owner.emit('message', message, undefined);
  }

  /**
   * @param {number} status
   * @param {((error: Error | null) => void) | undefined} callback
   */
  #afterWrite(status, callback) {
    if (!this.owner.connected && this.handle.writeQueueSize === 0) nextTick(() => this.#close());
    callback?.(status < 0 ? errnoError(status, 'write') : null);
  }

  #close() {
    if (this.handle.isClosed) return;
    this.handle.close();
    this.owner.channel = null;
    nextTick(() => {
      this.owner.emit('disconnect');
      this.onClosed();
    });
  }
}

/**
 * Gives `owner` its `send`, `disconnect`, `connected` and `channel`, and their events.
 * @param {any} owner
 * @param {StreamHandle} handle
 * @param {string | undefined} serialization
 * @param {() => void} onClosed
 */
export function connect(owner, handle, serialization, onClosed) {
  const channel = new Channel(owner, handle, serialization, onClosed);
  /** @param {'ref' | 'unref'} method */
  const choose = (method) => () => {
    channel.isRefChosen = true;
    handle[method]();
  };
  Object.assign(owner, {
    connected: true,
    channel: { fd: handle.fd, ref: choose('ref'), unref: choose('unref') },
    send: (/** @type {unknown} */ message, /** @type {unknown[]} */ ...rest) =>
      channel.send(message, rest),
    disconnect: () => channel.disconnect(),
  });
  return channel;
}

/**
 * The environment variables that tell a child of its channel.
 * @param {number} fd
 * @param {string} [serialization]
 */
export const describeChannel = (fd, serialization = 'json') => [
  `NODE_CHANNEL_FD=${fd}`,
  `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`,
];

/** The channel holds a child's loop open only while the script listens to it. */
export function connectToParent() {
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: serialization } = process.env;
  // They mean nothing to this process's own children.
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const handle = openPipe(Number(fd));
  const channel = connect(process, handle, serialization, () => {});
  handle.unref();

  /** @param {number} coming Listeners that are not yet counted. */
  const followListeners = (coming) => (/** @type {unknown} */ name) => {
    if (channel.isRefChosen || (name !== 'message' && name !== 'disconnect')) return;
    const count = process.listenerCount('message') + process.listenerCount('disconnect');
    if (count + coming > 0) handle.ref();
    else handle.unref();
  };
  process.on('newListener', followListeners(1));
  process.on('removeListener', followListeners(0));
}
