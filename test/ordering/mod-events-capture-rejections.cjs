const { EventEmitter } = require('node:events');
const emitter = new EventEmitter({ captureRejections: true });
emitter.on('job', async () => {
  throw new Error('boom');
});
emitter.on('error', (error) => console.log('error event ' + error.message));
emitter.emit('job');
process.nextTick(() => console.log('tick'));
Promise.resolve()
  .then(() => {})
  .then(() => console.log('second microtask'));
setImmediate(() => console.log('immediate'));
