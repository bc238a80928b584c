// A race. A delay of 0 means 1 ms, which may or may not have passed by the first timers phase.
setTimeout(console.log, 0, 'timeout');
setImmediate(console.log, 'immediate');
