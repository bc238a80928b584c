// Scheduling a callback never runs it: the script ends first. The two callbacks then race.
console.log(1);
setTimeout(console.log, 0, 'timeout callback');
console.log(2);
setImmediate(console.log, 'immediate callback');
console.log(3);
