// Every turn arms timers of many delays across the end of a millisecond, which in the `phase`
// ordering bonds each deadline to the next.
const giveUp = performance.now() + 5000;
let turns = 0;
let hasFired = false;

// The first turns are too slow to make bonds.
function onTimeout(armedIn) {
  if (armedIn > 20) hasFired = true;
}

function turn() {
  if (hasFired || performance.now() > giveUp) {
    console.log(hasFired ? 'fired' : 'starved');
    return;
  }
  for (const until = performance.now() + 2; performance.now() < until; ) {
    for (const pause = performance.now() + 0.1; performance.now() < pause; );
    for (let delay = 1; delay <= 15; delay++) setTimeout(onTimeout, delay, turns);
  }
  turns++;
  setImmediate(turn);
}

setImmediate(turn);
