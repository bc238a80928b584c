import { getEventListeners } from 'node:events';
import timers from 'node:timers';
import { scheduler, setImmediate, setInterval, setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const report = (error) => console.log(error.code, error.message, error.cause);
console.log(
  promisify(timers.setTimeout) === setTimeout,
  timers.promises.setImmediate === setImmediate,
);
await setTimeout('1').catch(report);
await setTimeout(1, 0, { ref: 1 }).catch(report);
await setImmediate(0, null).catch(report);
await scheduler.wait(1, { signal: {} }).catch(report);

const controller = new AbortController();
const { signal } = controller;
console.log(await setTimeout(1, 'value', { signal }), getEventListeners(signal, 'abort').length);

let microtasks = 0;
const count = () => ++microtasks < 20 && queueMicrotask(count);
const cancelled = setImmediate(0, { signal }).catch(() => console.log('microtasks', microtasks));
controller.abort('why');
count();
await cancelled;

const stopper = new AbortController();
let rounds = 0;
try {
  for await (const _ of setInterval(1, 0, { signal: stopper.signal }))
    if (++rounds === 3) stopper.abort('enough');
} catch (error) {
  report(error);
}
for await (const value of setInterval(1, 'once')) {
  console.log(value);
  break;
}
setTimeout(60000, 0, { ref: false }).then(() => console.log('held the loop'));
