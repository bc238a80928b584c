// Keeps a simulated clock up with the time that a script spends asleep in Atomics.wait.

import { now } from 'gyre:native/loop';

export function followBlockingWaits() {
  Atomics.wait = new Proxy(Atomics.wait, {
    apply(wait, receiver, args) {
      const start = now();
      const result = Reflect.apply(wait, receiver, args);
      if (result === 'timed-out' && typeof args[3] === 'number') {
        // A simulated clock moves on whenever it is read. A real one is there already.
        while (now() < start + args[3]);
      }
      return result;
    },
  });
}
