// The loop's primitives as programs use them. Each shape ends with a sum that proves its work.
const [shape, total] = [process.argv[2], Number(process.argv[3])];
const BATCH = 500;
let sum = 0;
process.on('exit', () => console.log(sum));

let seed = 1;
function randomBelow(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) & 0x7fffffff;
  return (seed >> 8) % limit;
}

function add(amount) {
  sum += amount;
}

/** Calls `schedule` for each number, a batch in each turn of the loop. */
function inBatches(schedule, from = 0) {
  for (let i = from; i < from + BATCH; i++) schedule(i);
  if (from + BATCH < total) setImmediate(inBatches, schedule, from + BATCH);
}

const SHAPES = {
  tickArguments() {
    const onResult = (error, value, label) => add(error ? 0 : value + label.length);
    inBatches((i) => {
      if (i % 3 === 0) process.nextTick(add, i);
      else process.nextTick(onResult, null, i, 'done');
    });
  },
  tickClosures: () => inBatches((i) => process.nextTick(() => add(i))),
  async microtasksAndAwait() {
    for (let i = 0; i < total; i++) {
      queueMicrotask(() => add(i));
      add(await i);
    }
  },
  immediatesWithSocket() {
    const server = require('node:net').createServer();
    const step = () => (++sum < total ? setImmediate(step) : server.close());
    server.listen(0, '127.0.0.1', step);
  },
  async awaitedImmediates() {
    for (let i = 0; i < total; i++) add(await new Promise((resolve) => setImmediate(resolve, i)));
  },
  mixedDelays: () => inBatches((i) => setTimeout(() => add(i), randomBelow(20))),
  randomDurations() {
    const open = new Array(20_000);
    for (let i = 0; i < total; i++) {
      const slot = randomBelow(open.length);
      if (open[slot]) add(1);
      clearTimeout(open[slot]);
      open[slot] = setTimeout(() => add(total), 60_000 + randomBelow(100_000));
    }
    for (const timer of open) clearTimeout(timer);
  },
  refreshed() {
    const idle = Array.from({ length: 1000 }, () => setTimeout(add, 60_000, total).unref());
    inBatches(() => add(Number(idle[randomBelow(idle.length)].refresh().hasRef()) + 1));
  },
};

SHAPES[shape]();
