// An interval that clears itself takes its list away, so no drain comes before the next list.
process.on('uncaughtException', (error) => console.log('caught', error.message));

const interval = setInterval(() => {
  clearInterval(interval);
  process.nextTick(() => console.log('tick'));
  throw new Error('in interval');
}, 1);
setTimeout(() => console.log('timeout'), 2);
for (const end = Date.now() + 5; Date.now() < end; );
