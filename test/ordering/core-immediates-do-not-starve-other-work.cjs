// An endless chain of immediates still lets a timer, a pool job and a task of V8 through.
const { stat } = require('node:fs');

const STEPS = [
  ['timer', (done) => setTimeout(done, 3).unref()],
  ['job', (done) => stat(__filename, done)],
  [
    'engine task',
    (done) => {
      const cell = new Int32Array(new SharedArrayBuffer(4));
      Atomics.waitAsync(cell, 0, 0).value.then(done);
      Atomics.notify(cell, 0);
    },
  ],
];

let isWaiting = false;
function turn() {
  if (!isWaiting) {
    if (STEPS.length === 0) return;
    const [name, start] = STEPS.shift();
    isWaiting = true;
    start(() => {
      console.log(name);
      isWaiting = false;
    });
  }
  setImmediate(turn);
}
setImmediate(turn);
