// The global names beyond the language's own.

import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazy, defineValues } from 'gyre:internal/properties';
import { queueMicrotask } from 'gyre:loop/microtasks';
import { defineLazyGlobal } from 'gyre:native/builtins';
import console from 'gyre:node/console';
import process from 'gyre:node/process';
import timers from 'gyre:node/timers';

const { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate } =
  timers;

Object.assign(globalThis, {
  global: globalThis,
  setTimeout,
  setInterval,
  setImmediate,
  clearTimeout,
  clearInterval,
  clearImmediate,
  queueMicrotask,
});
defineValues(globalThis, { console, process });
Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });

/** @type {Record<string, string[]>} Modules, and the exports of each that are globals. */
const LAZY_GLOBALS = {
  'gyre:blob/blob': ['Blob'],
  'gyre:blob/file': ['File'],
  'gyre:buffer/base64': ['atob', 'btoa'],
  'gyre:buffer/buffer': ['Buffer'],
  'gyre:crypto/web': ['Crypto', 'crypto', 'CryptoKey', 'SubtleCrypto'],
  'gyre:encoding/text_decoder': ['TextDecoder'],
  'gyre:encoding/text_encoder': ['TextEncoder'],
  'gyre:fetch/classes': ['FormData', 'Headers', 'Request', 'Response'],
  'gyre:fetch/event_source': ['EventSource'],
  'gyre:fetch/fetch': ['fetch'],
  'gyre:fetch/web_socket': ['CloseEvent', 'ErrorEvent', 'WebSocket'],
  'gyre:messaging/broadcast': ['BroadcastChannel'],
  'gyre:messaging/port': ['MessageChannel', 'MessagePort'],
  'gyre:perf/entries': ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure'],
  'gyre:perf/observer': ['PerformanceObserver', 'PerformanceObserverEntryList'],
  'gyre:perf/performance': ['Performance', 'performance'],
  'gyre:perf/resource_timing': ['PerformanceResourceTiming'],
  'gyre:url/search_params': ['URLSearchParams'],
  'gyre:url/url': ['URL'],
  'gyre:web/abort': ['AbortController', 'AbortSignal'],
  'gyre:web/dom_exception': ['DOMException'],
  'gyre:web/event': ['CustomEvent', 'Event'],
  'gyre:web/event_target': ['EventTarget'],
  'gyre:web/message_event': ['MessageEvent'],
  'gyre:web/navigator': ['Navigator', 'navigator'],
  'gyre:web/quota_exceeded_error': ['QuotaExceededError'],
  'gyre:web/structured_clone': ['structuredClone'],
  'gyre:web_streams/classes': [
    'ByteLengthQueuingStrategy',
    'CountQueuingStrategy',
    'ReadableByteStreamController',
    'ReadableStream',
    'ReadableStreamBYOBReader',
    'ReadableStreamBYOBRequest',
    'ReadableStreamDefaultController',
    'ReadableStreamDefaultReader',
    'TransformStream',
    'TransformStreamDefaultController',
    'WritableStream',
    'WritableStreamDefaultController',
    'WritableStreamDefaultWriter',
  ],
  'gyre:web_streams/compression': ['CompressionStream', 'DecompressionStream'],
  'gyre:web_streams/text': ['TextDecoderStream', 'TextEncoderStream'],
};

/** @type {Record<string, string>} */
const specifiers = Object.create(null);

/** @param {string} name */
export const loadGlobal = (name) => loadBuiltin(specifiers[name])[name];

for (const [specifier, names] of Object.entries(LAZY_GLOBALS)) {
  for (const name of names) {
    specifiers[name] = specifier;
    // As on the web, classes are hidden values and the rest can be enumerated.
    if (/^[a-z]/.test(name)) defineLazy(globalThis, name, () => loadGlobal(name));
    else defineLazyGlobal(name);
  }
}
