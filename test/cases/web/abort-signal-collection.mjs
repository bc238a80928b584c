import { setImmediate, setTimeout } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';

v8.setFlagsFromString('--expose-gc');
const gc = vm.runInNewContext('gc');

const controller = new AbortController();
const unheard = [
  new WeakRef(AbortSignal.timeout(60000)),
  new WeakRef(AbortSignal.any([controller.signal])),
];
AbortSignal.any([controller.signal]).addEventListener('abort', () => console.log('follower'));
const timedOut = new Promise((resolve) =>
  AbortSignal.any([AbortSignal.timeout(100)]).addEventListener('abort', resolve),
);
await setImmediate();
gc();
console.log(unheard.map((signal) => signal.deref()));
controller.abort();
await setTimeout(101);
console.log((await timedOut).type);
