const EventEmitter = require('node:events');
const attempt = require('./attempt.cjs');

const emitter = new EventEmitter();
emitter.on(EventEmitter.errorMonitor, (error) => console.log('monitor', String(error)));
attempt(
  () => emitter.emit('error', new RangeError('thrown')),
  () => emitter.emit('error', { a: 1 }),
  () => emitter.on('x', 1),
  () => emitter.setMaxListeners(-1),
  () => {
    EventEmitter.defaultMaxListeners = '1';
  },
  () => new EventEmitter({ captureRejections: 1 }),
  () => EventEmitter.getEventListeners({}, 'x'),
  () => EventEmitter.addAbortListener(undefined, () => {}),
);

process.removeAllListeners('warning');
process.on('warning', ({ name, message, count }) => console.log(name, count, message));
for (const owner of [emitter, new EventTarget()]) {
  EventEmitter.setMaxListeners(2, owner);
  for (let i = 0; i < 5; i++) (owner.on ?? owner.addEventListener).call(owner, 'x', () => i);
  console.log(
    EventEmitter.getMaxListeners(owner),
    EventEmitter.getEventListeners(owner, 'x').length,
  );
}

const capturing = new EventEmitter({ captureRejections: true });
capturing
  .on('x', () => Promise.reject('rejected'))
  .on('error', console.log)
  .emit('x');
