process.on('uncaughtException', (error) => console.log('caught', error.message));
process.nextTick(() => {
  throw new Error('boom');
});
process.nextTick(() => console.log('second tick'));
Promise.resolve().then(() => console.log('promise'));
setTimeout(() => console.log('timer'), 1);
setImmediate(() => console.log('immediate'));
spin(5);

function spin(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until);
}
