const EventEmitter = require('node:events');
const say = (label) =>
  function listener(...args) {
    console.log(label, ...args);
  };

const emitter = new EventEmitter();
console.log(emitter);
const [a, b, c] = ['a', 'b', 'c'].map(say);
emitter.on('x', a).once('x', b).prependListener('x', c).prependOnceListener('x', a);
console.log(
  emitter.listenerCount('x'),
  emitter.listenerCount('x', a),
  emitter.rawListeners('x')[0].listener === a,
);
console.log(emitter.emit('x', 1, 2), emitter.emit('x'), emitter.emit('y'));
console.log(emitter.off('x', c)._events.x === a, emitter.eventNames());

// A change during `emit` counts from the next one.
emitter.prependListener('x', () => emitter.off('x', a).on('x', b));
emitter.emit('x', 'first');
emitter.emit('x', 'second');

const watched = new EventEmitter();
watched.on('removeListener', (name, listener) => console.log('removed', name, listener === a));
watched.on('newListener', (name, listener) => console.log('added', name, listener === a));
watched.once('x', a).on('x', b).on(Symbol('s'), c).removeAllListeners();
console.log(watched._eventsCount);

function Old() {
  EventEmitter.call(this);
}
Old.prototype = new EventEmitter();
new Old().on('x', a);
console.log(
  new Old().emit('x'),
  Object.create(EventEmitter.prototype).on('x', a).emit('x', 'bare'),
);
