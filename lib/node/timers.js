import { defineValues } from 'gyre:internal/properties';
import { clearImmediate, Immediate, setImmediate } from 'gyre:loop/immediates';
import { clearInterval, clearTimeout, setInterval, setTimeout, Timeout } from 'gyre:loop/timers';

defineValues(Timeout.prototype, {
  /** @this {Timeout} */
  [Symbol.dispose]() {
    clearTimeout(this);
  },
});
defineValues(Immediate.prototype, {
  /** @this {Immediate} */
  [Symbol.dispose]() {
    clearImmediate(this);
  },
});

export default {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
};
