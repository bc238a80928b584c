const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');

process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const storage = new AsyncLocalStorage();
const plain = diagnostics.channel('plain');
const print = (message, name) => console.log(name, message, storage.getStore());
console.log(plain.hasSubscribers, plain === diagnostics.channel('plain'));
plain.subscribe(() => {
  diagnostics.unsubscribe('plain', print);
  throw new Error('subscriber');
});
diagnostics.subscribe('plain', print);
plain.bindStore(storage, (message) => message * 2);
console.log(
  plain.runStores(1, () => storage.getStore()),
  plain.unsubscribe(print),
);

const tracing = diagnostics.tracingChannel('traced');
const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const subscribers = Object.fromEntries(stages.map((stage) => [stage, print]));
tracing.subscribe(subscribers);
tracing.start.bindStore(storage, () => 'started');
tracing.traceSync((value) => value, {}, null, 1);
tracing.traceCallback((done) => queueMicrotask(() => done(null, 2)), 0, {}, null, console.log);
tracing.tracePromise(() => Promise.reject('no')).catch(console.log);

const bounded = diagnostics.boundedChannel('bounded');
bounded.subscribe(subscribers);
console.log(
  bounded.run({}, () => 3),
  bounded.unsubscribe(subscribers),
  bounded.hasSubscribers,
);
