// Drives the pool through each way that its threads sleep and wake. A lost wake-up is a hang.
//
// Usage: pool.cjs ROUNDS, in a folder with a named pipe for each thread of the pool but one.

const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { setImmediate, setTimeout } = require('node:timers/promises');
const { Worker, isMainThread, workerData } = require('node:worker_threads');
const JOBS = require('./jobs.cjs');

const rounds = isMainThread ? Number(process.argv[2]) : workerData;
const [smallJob] = JOBS;

function spin(microseconds) {
  const end = performance.now() + microseconds / 1000;
  while (performance.now() < end);
}

async function drive() {
  for (let round = 0; round < rounds; round++) {
    // One at a time, after gaps on both sides of a thread's watch (60 µs) and nap (250 µs).
    for (let gap = 0; gap < 400; gap += 20) {
      await smallJob();
      spin(gap + (round % 20));
    }
    await (round % 2 === 0 ? setImmediate() : setTimeout(1));
    await Promise.all(Array.from({ length: 40 }, (_, i) => JOBS[(i + round) % JOBS.length]()));
  }
}

/** With all threads but one blocked, the last must still be found for the jobs that free them. */
async function blockAllButOne() {
  const pipes = await fs.readdir('.');
  const reads = pipes.map((pipe) => fs.readFile(pipe, 'utf8'));
  for (const pipe of pipes) await fs.writeFile(pipe, pipe);
  assert.deepEqual(await Promise.all(reads), pipes);
}

async function main() {
  await blockAllButOne();
  await drive();
  // Then three loops at once.
  for (let i = 0; i < 2; i++) new Worker(__filename, { workerData: rounds });
  await drive();
  console.log('done');
}

(isMainThread ? main : drive)();
