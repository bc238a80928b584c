process.on('uncaughtException', (error) => console.log('caught', error.message));
require('fs').stat(__filename, () => {
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('immediate'));
  throw new Error('boom');
});
