// Synchronous code runs first, which takes in a promise's executor and an async function up to its
// first await. Then come ticks, then promise jobs in the order they were queued, and last timers.
const print = (step) => console.log(step);

async function inner() {
  print(6);
}

async function outer() {
  print(4);
  await inner();
  print(5);
}

print(1);
process.nextTick(print, 2);
setTimeout(print, 0, 3);
outer();
new Promise((resolve) => {
  print(7);
  resolve(8);
}).then(print);
print(9);
