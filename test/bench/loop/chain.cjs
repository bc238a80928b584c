// Each callback schedules the next.
const schedule = require('./schedulers.cjs')[process.argv[2]];
const total = Number(process.argv[3]);
let calls = 0;

function step() {
  if (++calls < total) schedule(step);
  else console.log(calls);
}

schedule(step);
