// Writing and ending the body of an OutgoingMessage: the checks, the framing and the last events.

import { Buffer } from 'gyre:buffer/buffer';
import { lengthMismatch } from 'gyre:http/errors';
import { codedError, invalidArgType } from 'gyre:internal/errors';
import { nextTick } from 'gyre:loop/ticks';
import streamErrors from 'gyre:stream/errors';

/** @typedef {(error?: Error | null) => void} Callback */

export const kErrored = Symbol('errored');
/** Set once some of its output is known to be lost. */
export const kIsCutShort = Symbol('isCutShort');
export const kCorks = Symbol('corks');
export const kNeedsDrain = Symbol('needsDrain');
export const kBodySize = Symbol('bodySize');
export const kRejectsBody = Symbol('rejectsBody');
export const kEndCallbacks = Symbol('endCallbacks');

const { codes } = streamErrors;
/** A longer text is not worth copying to join it to its framing. */
const LONGEST_JOINED = 1 << 16;

/** @type {(data: unknown, encoding: unknown) => boolean} */
export const isJoinable = (data, encoding) =>
  typeof data === 'string' && data.length < LONGEST_JOINED && (!encoding || encoding === 'utf8');

/** @param {unknown} chunk */
function requireChunk(chunk) {
  if (chunk === null) throw codes.ERR_STREAM_NULL_VALUES();
  if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array) && !ArrayBuffer.isView(chunk)) {
    throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  }
}

/** @type {(chunk: any, encoding: any) => number} */
const sizeOf = (chunk, encoding) =>
  typeof chunk === 'string' ? Buffer.byteLength(chunk, encoding) : chunk.byteLength;

/**
 * Reports a write that came too late. Returns false if it did not.
 * @param {any} message
 * @param {Callback | undefined} callback
 */
function refuseIfOver(message, callback) {
  if (!message.finished && !message.destroyed) return false;
  const error = message.finished
    ? codes.ERR_STREAM_WRITE_AFTER_END()
    : codes.ERR_STREAM_DESTROYED('write');
  const isEmitted = !message.destroyed;
  nextTick(() => {
    callback?.(error);
    if (isEmitted && !message._closed) message.emit('error', error);
  });
  return true;
}

/**
 * Holds a body to its declared length, if the script asked for that.
 * @param {any} message
 * @param {number} added
 * @param {boolean} isLast
 */
function checkLength(message, added, isLast) {
  const size = message[kBodySize] + added;
  const declared = message._contentLength ?? message.getHeader('content-length');
  const isBound = declared != null && message._hasBody && !message.chunkedEncoding;
  if (isBound && (isLast ? size !== Number(declared) : size > declared)) {
    throw lengthMismatch(size, declared);
  }
  message[kBodySize] = size;
}

/** @param {any} message */
function requireBodyIsAllowed(message) {
  if (message._hasBody || !message[kRejectsBody]) return;
  const reason = 'Adding content for this request method or response status is not allowed.';
  throw codedError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', reason);
}

/**
 * @param {any} message
 * @param {any} chunk
 * @param {BufferEncoding | undefined} encoding
 * @param {Callback | undefined} callback
 * @returns {boolean}
 */
function sendPart(message, chunk, encoding, callback) {
  const size = message.chunkedEncoding ? sizeOf(chunk, encoding) : 0;
  if (size === 0) return message._send(chunk, encoding, callback);
  const sizeLine = `${size.toString(16)}\r\n`;
  if (isJoinable(chunk, encoding)) return message._send(`${sizeLine}${chunk}\r\n`, null, callback);
  message._send(sizeLine, null);
  message._send(chunk, encoding);
  return message._send('\r\n', null, callback);
}

/** @param {any} socket */
const uncorkSocket = (socket) => socket.uncork();

/**
 * @param {any} message
 * @param {Error | null | undefined} error
 */
function settleEnd(message, error) {
  const callbacks = message[kEndCallbacks];
  if (!callbacks) return;
  message[kEndCallbacks] = null;
  for (const callback of callbacks) callback.call(message, error ?? null);
}

/**
 * @param {any} message
 * @param {Error | null | undefined} error
 */
function afterLastWrite(message, error) {
  if (error) message[kIsCutShort] = true;
  settleEnd(message, error);
  if (!error && !message.socket?._hadError) message.emit('finish');
}

/**
 * Emits `drain` if a write was told to wait for it.
 * @param {any} message
 */
export function notifyDrained(message) {
  if (!message[kNeedsDrain] || message.finished) return;
  message[kNeedsDrain] = false;
  message.emit('drain');
}

/**
 * Emits `close`, once.
 * @param {any} message
 */
export function closeMessage(message) {
  if (message._closed) return;
  message.destroyed = true;
  message._closed = true;
  if (message[kEndCallbacks]) {
    settleEnd(message, message[kErrored] ?? codes.ERR_STREAM_DESTROYED('end'));
  }
  message.emit('close');
}

/**
 * @param {any} message
 * @param {any} chunk
 * @param {BufferEncoding | undefined} encoding
 * @param {Callback | undefined} callback
 */
export function write(message, chunk, encoding, callback) {
  requireChunk(chunk);
  if (refuseIfOver(message, callback)) return false;
  if (message.strictContentLength) checkLength(message, sizeOf(chunk, encoding), false);
  if (!message._header) message._implicitHeader();
  if (!message._hasBody) {
    requireBodyIsAllowed(message);
    if (callback) nextTick(callback);
    return true;
  }
  const { socket } = message;
  // The writes of one tick leave together.
  if (socket && !socket.writableCorked) {
    socket.cork();
    nextTick(uncorkSocket, socket);
  }
  const hasRoom = sendPart(message, chunk, encoding, callback);
  if (!hasRoom) message[kNeedsDrain] = true;
  return hasRoom;
}

/**
 * @param {any} message
 * @param {any} chunk
 * @param {BufferEncoding | undefined} encoding
 * @param {Callback | undefined} callback
 */
export function end(message, chunk, encoding, callback) {
  if (chunk) {
    requireChunk(chunk);
    if (refuseIfOver(message, callback)) return;
  } else if (message.finished && (message.writableFinished || message._closed)) {
    callback?.(codes.ERR_STREAM_ALREADY_FINISHED('end'));
    return;
  }
  if (!message.finished) {
    if (!message._header) {
      message._contentLength = chunk ? sizeOf(chunk, encoding) : 0;
      message._implicitHeader();
    }
    if (message.strictContentLength) checkLength(message, sizeOf(chunk || '', encoding), true);
    if (chunk) requireBodyIsAllowed(message);
  }
  if (callback) message[kEndCallbacks] = [...(message[kEndCallbacks] ?? []), callback];
  if (!message.finished) sendLast(message, message._hasBody && chunk ? chunk : '', encoding);
}

/**
 * @param {any} message
 * @param {any} chunk
 * @param {BufferEncoding | undefined} encoding
 */
function sendLast(message, chunk, encoding) {
  const { socket } = message;
  /** @type {Callback} */
  const onSent = (error) => afterLastWrite(message, error);
  if (message.chunkedEncoding && message._hasBody) {
    socket?.cork();
    if (chunk.length > 0) sendPart(message, chunk, encoding, undefined);
    message._send(`0\r\n${message._trailer}\r\n`, message._trailer ? 'latin1' : null, onSent);
  } else {
    message._send(chunk, encoding, onSent);
  }
  message[kCorks] = 0;
  for (let corks = socket?.writableCorked; corks > 0; corks--) socket.uncork();
  message.finished = true;
  if (message.outputData.length === 0 && socket?._httpMessage === message) message._finish();
}
