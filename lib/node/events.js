import { loadBuiltin } from 'gyre:boot/loader';
import {
  captureRejectionSymbol,
  defaults,
  EventEmitter,
  errorMonitor,
  kCapture,
  requireListenerLimit,
} from 'gyre:events/emitter';
import { defineLazy } from 'gyre:internal/properties';
import { requireBoolean } from 'gyre:internal/validate';

const prototype = /** @type {any} */ (EventEmitter.prototype);

const statics = {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,

  get captureRejections() {
    return prototype[kCapture];
  },
  set captureRejections(value) {
    requireBoolean(value, 'EventEmitter.captureRejections');
    prototype[kCapture] = value;
  },

  get defaultMaxListeners() {
    return defaults.maxListeners;
  },
  set defaultMaxListeners(limit) {
    requireListenerLimit(limit, 'defaultMaxListeners');
    defaults.maxListeners = limit;
  },
};
Object.defineProperties(EventEmitter, Object.getOwnPropertyDescriptors(statics));

/** @type {Record<string, string[]>} Modules, and the exports of each that are members. */
const LAZY_MEMBERS = {
  'gyre:events/listeners': [
    'addAbortListener',
    'getEventListeners',
    'getMaxListeners',
    'listenerCount',
    'setMaxListeners',
  ],
  'gyre:events/awaiting': ['on', 'once'],
  'gyre:events/async_resource': ['EventEmitterAsyncResource'],
};
for (const [specifier, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names) defineLazy(EventEmitter, name, () => loadBuiltin(specifier)[name]);
}

export default EventEmitter;
