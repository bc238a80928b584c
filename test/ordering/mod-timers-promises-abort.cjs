const timers = require('node:timers/promises');
const controller = new AbortController();
const { signal } = controller;
const report = (label) => (error) => console.log(label, error.name, error.code, error.cause);
timers.setTimeout(60000, null, { signal }).catch(report('pending timeout'));
setImmediate(() => {
  controller.abort('stop');
  process.nextTick(() => console.log('tick'));
  setImmediate(() => timers.setImmediate(null, { signal }).catch(report('already aborted')));
});
AbortSignal.timeout(60000).addEventListener('abort', () =>
  console.log('signal kept the loop alive'),
);
