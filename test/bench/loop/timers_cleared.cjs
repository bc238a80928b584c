// Timeouts that never fire, as a server's mostly do not, over thousands of durations.
const [rounds, size] = process.argv.slice(2).map(Number);
let cleared = 0;
let fired = 0;

function onTimeout() {
  fired++;
}

for (let round = 0; round < rounds; round++) {
  const timers = [];
  for (let i = 0; i < size; i++) timers.push(setTimeout(onTimeout, 1000 + ((i * 7919) % 5003)));
  for (const timer of timers) {
    clearTimeout(timer);
    cleared++;
  }
}
process.on('exit', () => console.log(cleared, fired));
