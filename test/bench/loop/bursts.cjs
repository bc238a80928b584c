// The last callback of each burst schedules the whole of the next.
const schedule = require('./schedulers.cjs')[process.argv[2]];
const [bursts, size] = process.argv.slice(3).map(Number);
let calls = 0;

function step() {
  if (++calls === bursts * size) console.log(calls);
  else if (calls % size === 0) burst();
}

function burst() {
  for (let i = 0; i < size; i++) schedule(step);
}

burst();
