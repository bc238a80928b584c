// The two orderings differ here. `phase` runs all due timers and then the ticks; `node` runs the
// ticks after each timer.
function first() {
  console.log('timeout1');
  process.nextTick(console.log, 'nextTick');
}

setTimeout(first, 0);
setTimeout(() => console.log('timeout2'));
