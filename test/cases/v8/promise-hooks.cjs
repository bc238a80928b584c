const { promiseHooks } = require('node:v8');

const names = new Map();
const nameOf = (promise) => promise && names.getOrInsert(promise, `p${names.size}`);
const events = [];
const record = (event) => (promise, parent) =>
  events.push([event, nameOf(promise), nameOf(parent)].join(' ').trim());

const stop = promiseHooks.createHook({
  init: record('init'),
  before: record('before'),
  after: record('after'),
  settled: record('settled'),
});
Promise.resolve().then(() => events.push('then'));
queueMicrotask(() => events.push('a microtask has no promise'));
(async () => {
  await null;
})();

setImmediate(() => {
  stop();
  Promise.resolve();
  console.log(events.join('\n'));

  try {
    promiseHooks.onInit(async () => {});
  } catch (error) {
    console.log(error.code);
  }

  process.once('uncaughtException', (error) => console.log('uncaught', error.message));
  const stops = [
    promiseHooks.onInit(() => {
      throw new Error('from a hook');
    }),
    promiseHooks.onInit(() => console.log('the next hook still runs')),
  ];
  Promise.resolve();
  for (const each of stops) each();
});
