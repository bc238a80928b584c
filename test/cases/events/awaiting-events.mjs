import { addAbortListener, EventEmitter, getEventListeners, on, once } from 'node:events';

const report = (error) => console.log(error.name, error.cause);
const emitter = new EventEmitter();
process.nextTick(() => emitter.emit('x', 1, 2));
console.log(await once(emitter, 'x'), emitter.eventNames());
process.nextTick(() => emitter.emit('error', new RangeError()));
await once(emitter, 'x').catch(report);

const controller = new AbortController();
const { signal } = controller;
signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
addAbortListener(signal, () => console.log('unstoppable'));
const aborted = [once(new EventTarget(), 'x', { signal }), on(emitter, 'x', { signal }).next()];
controller.abort('why');
for (const { reason } of await Promise.allSettled(aborted)) report(reason);
console.log(getEventListeners(signal, 'abort').length, emitter.eventNames());

emitter.pause = () => console.log('pause');
emitter.resume = () => console.log('resume');
const events = on(emitter, 'x', { close: ['done'], highWaterMark: 2, lowWaterMark: 2 });
for (const value of [1, 2, 3, 4]) emitter.emit('x', value);
emitter.emit('done');
for await (const event of events) console.log(event);
