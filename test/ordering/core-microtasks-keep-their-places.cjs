// A seeded mix of queueMicrotask, promise reactions and ticks, from every kind of callback. Runs of
// queueMicrotask share a reaction in gyre, which must not move any of them.
const { AsyncLocalStorage } = require('node:async_hooks');
const { createHash } = require('node:crypto');

const storage = new AsyncLocalStorage();
const hash = createHash('sha256');
let seed = 7;
let queued = 0;
let budget = 0;

function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

const WAYS = [
  queueMicrotask,
  queueMicrotask,
  queueMicrotask,
  (callback) => Promise.resolve().then(callback),
  (callback) => new Promise((resolve) => resolve(Promise.resolve())).then(callback),
  (callback) => storage.run(queued, queueMicrotask, callback),
  process.nextTick,
];

function queueSome(count) {
  const sameWay = random(3) === 0 ? WAYS[0] : undefined;
  for (let i = 0; i < count && budget > 0; i++, budget--) {
    const id = ++queued;
    (sameWay ?? WAYS[random(WAYS.length)])(() => {
      hash.update(`${id}:${storage.getStore()} `);
      if (random(50) === 0) storage.enterWith(-id);
      queueSome(random(200) === 0 ? 600 : random(3));
    });
  }
}

function round(number) {
  console.log(number, queued, hash.copy().digest('hex').slice(0, 16));
  if (number === 12) return;
  budget = 3000;
  queueSome(1 + random(20));
  setImmediate(round, number + 1);
}

round(0);
