// A throw in the drain after the last timer leaves the rest of it until after the next callback.
process.on('uncaughtException', (error) => console.log('caught', error.message));

setTimeout(() => {
  setImmediate(() => console.log('immediate'));
  queueMicrotask(() => console.log('microtask'));
  process.nextTick(() => {
    throw new Error('first tick');
  });
  process.nextTick(() => console.log('second tick'));
});
