const { AsyncLocalStorage } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
process.on('unhandledRejection', () => console.log('rejection', storage.getStore()));
process.on('uncaughtException', () => console.log('exception', storage.getStore()));
let reject;
storage.run(
  'created',
  () =>
    new Promise((_, fail) => {
      reject = fail;
    }),
);
storage.run('rejected', () => reject('boom'));
storage.run('thrower', () =>
  setImmediate(() => {
    throw new Error('boom');
  }),
);
setImmediate(() => console.log('next immediate', storage.getStore()));
