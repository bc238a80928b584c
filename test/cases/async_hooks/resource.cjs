const hooks = require('node:async_hooks');
const { EventEmitterAsyncResource } = require('node:events');
const attempt = require('../events/attempt.cjs');

const { AsyncLocalStorage, AsyncResource } = hooks;
const storage = new AsyncLocalStorage();
const resource = storage.run('made', () => new AsyncResource('test'));
const bound = resource.bind(function (first, _second) {
  return [this, first, storage.getStore()];
});
const emitter = storage.run('emitter', () => new EventEmitterAsyncResource({ name: 'test' }));
emitter.on('x', () =>
  console.log(storage.getStore(), hooks.executionAsyncId() === emitter.asyncId),
);

attempt(
  () => [bound.length, bound.call({}, 1), storage.getStore()],
  () =>
    resource.runInAsyncScope(() => [
      hooks.executionAsyncResource() === resource,
      new AsyncResource('inner').triggerAsyncId() === resource.asyncId(),
    ]),
  () => emitter.emit('x'),
  () => new AsyncResource(),
  () => new AsyncResource('test', -2),
  () => AsyncResource.bind(1),
  () => hooks.createHook({ init: 1 }),
);
