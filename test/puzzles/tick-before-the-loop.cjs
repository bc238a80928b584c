// Ticks run when the script ends, before the loop's first phase.
setTimeout(console.log, 0, 'timeout');
process.nextTick(console.log, 'nextTick');
console.log('entry');
