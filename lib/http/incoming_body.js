// The Readable behind an IncomingMessage. Most requests have no body and no reader, so its state is
// made when something first asks for it; until then a number says how far the stream has come.

import { isWatched, setUpEvents } from 'gyre:http/events';
import { nextTick } from 'gyre:loop/ticks';
import { Readable } from 'gyre:stream/classes';

const kState = Symbol('readableState');
const kStage = Symbol('stage');
const kHighWaterMark = Symbol('highWaterMark');
/** The message itself, to an object that inherits from it. */
const kOwner = Symbol('owner');

const OPEN = 0;
/** The whole body has arrived, and is empty. */
const ENDED = 1;
/** The stream is past its `end` and `close`. */
const CLOSED = 2;

/** From `resume()` to `close`, for an empty stream. */
const TICKS_TO_CLOSE = 3;

/** @param {any} state */
function close(state) {
  state.ended = true;
  state.endEmitted = true;
  state.destroyed = true;
  state.closed = true;
  state.closeEmitted = true;
}

/** @param {any} message */
function makeState(message) {
  const state = new Readable.ReadableState(
    { highWaterMark: message[kHighWaterMark] },
    message,
    false,
  );
  // Nothing is read ahead until a script starts to read, which `_consuming` can thus record.
  state.readingMore = true;
  if (message[kStage] === ENDED) state.ended = true;
  if (message[kStage] === CLOSED) close(state);
  message[kState] = state;
  return state;
}

/** For IncomingMessage's prototype. */
export const STATE_PROPERTY = {
  configurable: true,
  /** @this {any} */
  get() {
    const state = this[kState];
    return state === null ? makeState(this[kOwner]) : state;
  },
  /** @type {(this: any, state: unknown) => void} */
  set(state) {
    this[kState] = state;
  },
};

/**
 * @param {any} message
 * @param {number | undefined} highWaterMark
 * @param {boolean} isSubclass Its methods may expect every call that a Readable makes.
 */
export function setUpBody(message, highWaterMark, isSubclass) {
  if (!isSubclass) setUpEvents(message);
  message[kState] = null;
  message[kStage] = OPEN;
  message[kHighWaterMark] = highWaterMark;
  message[kOwner] = message;
  if (!isSubclass) return;
  Readable.call(message, { highWaterMark });
  message._readableState.readingMore = true;
}

/** @param {any} message */
const isUntouched = (message) =>
  message[kState] === null && message._eventsCount === 0 && !isWatched(message);

/** @param {any} message */
export const wasRead = (message) =>
  message._consuming || (message[kState] !== null && message.readableDidRead);

/** @param {any} message */
export function endBody(message) {
  if (isUntouched(message)) {
    message[kStage] ||= ENDED;
    return;
  }
  const state = message._readableState;
  // With no body and no reader, there is nobody to tell in a tick.
  if (state.flowing === null && state.length === 0 && !message._consuming) state.ended = true;
  else message.push(null);
}

/**
 * Lets the stream run to its end.
 * @param {any} message
 */
export function discardBody(message) {
  if (message[kStage] === ENDED) closeUnseen(message, TICKS_TO_CLOSE);
  else message.resume();
}

/**
 * Waits as long as the stream would take, so that a listener that comes meanwhile misses nothing.
 * @param {any} message
 * @param {number} ticksLeft
 */
function closeUnseen(message, ticksLeft) {
  if (!isUntouched(message)) message.resume();
  else if (ticksLeft === 0) message[kStage] = CLOSED;
  else nextTick(LATER[ticksLeft - 1], message);
}

/** A tick with one argument needs no array. */
const LATER = Array.from(
  { length: TICKS_TO_CLOSE },
  (_, ticksLeft) => (/** @type {unknown} */ message) => closeUnseen(message, ticksLeft),
);

/**
 * For a message without a body: it is over, and emits nothing.
 * @param {any} message
 */
export function skipBody(message) {
  if (message[kState] === null) message[kStage] = CLOSED;
  else close(message._readableState);
}
