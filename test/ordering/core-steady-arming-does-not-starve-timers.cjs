// Every turn arms timers of many delays across the end of a millisecond, which in the `phase`
// ordering bonds each deadline to the next.
const giveUp = performance.now() + 5000;
let hasFired = false;

function onTimeout() {
  hasFired = true;
}

function turn() {
  if (hasFired || performance.now() > giveUp) {
    console.log(hasFired ? 'fired' : 'starved');
    return;
  }
  for (const until = performance.now() + 2; performance.now() < until; ) {
    for (let delay = 1; delay <= 15; delay++) setTimeout(onTimeout, delay);
  }
  setImmediate(turn);
}

setImmediate(turn);
