// The wake-up for a cleared timer is a crossing, so it drains what a throw has left.
process.on('uncaughtException', (error) => console.log('caught', error.message));

clearTimeout(setTimeout(() => {}, 1));
setImmediate(() => console.log('immediate'));
queueMicrotask(() => console.log('microtask'));
process.nextTick(() => {
  throw new Error('in tick');
});
for (const end = Date.now() + 5; Date.now() < end; );
