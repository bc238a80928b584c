import {
  captureRejectionSymbol,
  defaults,
  EventEmitter,
  errorMonitor,
  kCapture,
  requireListenerLimit,
} from 'gyre:events/emitter';
import { defineLazyExports, defineProperties } from 'gyre:internal/properties';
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
defineProperties(EventEmitter, Object.getOwnPropertyDescriptors(statics));

defineLazyExports(EventEmitter, {
  'gyre:events/listeners': [
    'addAbortListener',
    'getEventListeners',
    'getMaxListeners',
    'listenerCount',
    'setMaxListeners',
  ],
  'gyre:events/awaiting': ['on', 'once'],
  'gyre:events/async_resource': ['EventEmitterAsyncResource'],
});

export default EventEmitter;
