const { AsyncLocalStorage } = require('node:async_hooks');

const storage = new AsyncLocalStorage();
process.on('uncaughtException', () => console.log(storage.getStore()));
storage.run('queued', () => {
  queueMicrotask(() => {
    storage.enterWith('entered');
    throw new Error('thrown');
  });
});
