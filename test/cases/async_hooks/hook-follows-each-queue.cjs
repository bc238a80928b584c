const { AsyncResource, createHook, executionAsyncId } = require('node:async_hooks');

const lives = new Map();
const record = (event) => (id) => lives.get(id)?.events.push(event);
const hook = createHook({
  init: (id, type, trigger) => lives.set(id, { type, by: lives.get(trigger)?.type, events: [] }),
  before: record('before'),
  after: record('after'),
  destroy: (id) => lives.get(id)?.type !== 'PROMISE' && record('destroy')(id),
  promiseResolve: record('resolve'),
}).enable();
const run = () => record('run')(executionAsyncId());
const mainId = executionAsyncId();

clearTimeout(setTimeout(run, 1));
clearImmediate(setImmediate(run));
process.nextTick(() => {
  run();
  queueMicrotask(run);
  Promise.resolve().then(run);
});
const resource = new AsyncResource('Job', { requireManualDestroy: true });
resource.runInAsyncScope(run);
resource.emitDestroy();

let rounds = 0;
const interval = setInterval(() => {
  run();
  if (++rounds < 2) return;
  clearInterval(interval);
  setImmediate(() => setImmediate(run));
}, 1);

process.once('beforeExit', () => {
  hook.disable();
  process.nextTick(() => {
    console.log('main', mainId);
    for (const { type, by, events } of lives.values()) console.log(type, by, events.join(' '));
  });
});
