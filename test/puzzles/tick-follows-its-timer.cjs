// The timer and the immediate race, but whichever wins, nothing comes between a timer and its tick.
function onTimeout() {
  console.log('setTimeout');
  process.nextTick(console.log, 'next tick');
}

console.log('hi');
setTimeout(onTimeout, 0);
setImmediate(console.log, 'setImmediate');
