// Far more delays are set and cleared than the runtime keeps lists for, and some are set again.
const fired = [];
const never = () => fired.push('cleared');

for (let round = 0; round < 3; round++) {
  const timers = [];
  for (let i = 0; i < 20000; i++) timers.push(setTimeout(never, 1 + round * 20000 + i));
  for (const timer of timers) clearTimeout(timer);
}
// In rising order, so that no stall between the calls can change the result.
for (let delay = 2; delay <= 20; delay += 2) {
  clearTimeout(setTimeout(never, delay));
  setTimeout(() => fired.push(delay), delay);
}
for (let i = 0; i < 40000; i++) clearTimeout(setTimeout(never, 100000 + i));
process.on('exit', () => console.log(fired.join(' ')));
