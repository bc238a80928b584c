// After a handled throw in a beforeExit listener, its ticks wait for the next callback.
process.on('uncaughtException', (error) => console.log('caught', error.message));

process.once('beforeExit', () => {
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
  throw new Error('in beforeExit');
});
