// A tick clears the only timer of the next due list. Later timers keep their own delays.
setTimeout(() => {
  process.nextTick(() => clearTimeout(next));
  setImmediate(() => {
    const long = setTimeout(() => console.log('too early'), 1e6);
    setTimeout(() => console.log('short'), 5);
    setTimeout(() => clearTimeout(long), 10);
  });
}, 1);
const next = setTimeout(() => {}, 2);
for (const start = performance.now(); performance.now() - start < 4; );
