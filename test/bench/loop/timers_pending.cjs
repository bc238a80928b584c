// Holds many timers at once, and ends before any is due.
const [count, durations] = process.argv.slice(2).map(Number);
let fired = 0;

function onTimeout() {
  fired++;
}

for (let i = 0; i < count; i++) setTimeout(onTimeout, 100_000 + ((i * 7919) % durations));
setImmediate(() => {
  console.log(count, fired);
  process.exit();
});
