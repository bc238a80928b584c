process.on('uncaughtException', (error) => console.log('caught', error.message));
setImmediate(() => {
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('next immediate'));
  setTimeout(() => console.log('timer'), 1);
  spin(5);
  throw new Error('boom');
});

function spin(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until);
}
