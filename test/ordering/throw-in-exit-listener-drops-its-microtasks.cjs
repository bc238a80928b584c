// No drain follows a handled throw in an exit listener, so its microtasks never run.
process.on('uncaughtException', (error) => console.log('caught', error.message));

process.once('exit', () => {
  queueMicrotask(() => console.log('microtask'));
  throw new Error('in exit');
});
