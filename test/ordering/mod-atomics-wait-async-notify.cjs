const cell = new Int32Array(new SharedArrayBuffer(8));
const keepAlive = setTimeout(() => console.log('never woke'), 2000);
console.log(Atomics.waitAsync(cell, 0, 1).value, Atomics.waitAsync(cell, 0, 0, 0).value);
Atomics.waitAsync(cell, 0, 0).value.then(async (result) => {
  console.log('notified: ' + result);
  console.log('deadline: ' + (await Atomics.waitAsync(cell, 1, 0, 5).value));
  clearTimeout(keepAlive);
});
setImmediate(() => {
  console.log('woke ' + Atomics.notify(cell, 0));
  process.nextTick(() => console.log('tick'));
});
