// Ports that move between threads, and workers that end with messages, jobs and workers in flight.
//
// Usage: workers.cjs ROUNDS

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { SHARE_ENV, Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const JOBS = require('./jobs.cjs');

const MESSAGES = 100;
const start = (role) => new Worker(__filename, { workerData: role, env: SHARE_ENV });

const ROLES = {
  /** Answers on each port that it is given, and then gives the port back. */
  relay() {
    parentPort.on('message', (port) => {
      port.on('message', (memory) => {
        if (memory === null) parentPort.postMessage(port, [port]);
        else port.postMessage(memory, [memory]);
      });
    });
  },

  /** Never rests, so that whatever ends it finds work under way. */
  busy() {
    const news = new BroadcastChannel('news');
    news.onmessage = () => {};
    for (const job of JOBS)
      (async () => {
        for (;;) await job();
      })();
    setInterval(() => {
      process.env.SHARED = String(Math.random());
      news.postMessage(new SharedArrayBuffer(8));
      parentPort.postMessage(Object.keys(process.env).length);
    });
    parentPort.on('message', () => process.exit(3));
  },

  parent() {
    start('busy').once('message', () => parentPort.postMessage(0));
    ROLES.busy();
  },
};

async function passPortAround(relays) {
  const { port1, port2 } = new MessageChannel();
  let travelling = port2;
  for (const relay of relays) {
    relay.postMessage(travelling, [travelling]);
    for (let i = 0; i < MESSAGES; i++) {
      const { buffer } = Uint8Array.of(i);
      port1.postMessage(buffer, [buffer]);
    }
    const answers = [];
    await new Promise((resolve) => {
      port1.onmessage = ({ data }) =>
        answers.push(new Uint8Array(data)[0]) === MESSAGES && resolve();
    });
    assert.deepEqual(answers, [...answers.keys()]);
    port1.postMessage(null);
    [travelling] = await once(relay, 'message');
  }
  port1.close();
}

async function endBusyWorkers() {
  const [early, terminated, exiting, parent] = ['busy', 'busy', 'busy', 'parent'].map(start);
  const whenBusy = (worker, end) => once(worker, 'message').then(() => end(worker));
  const [, ...codes] = await Promise.all([
    early.terminate(),
    whenBusy(terminated, () => terminated.terminate()),
    whenBusy(parent, () => parent.terminate()),
    whenBusy(exiting, async () => {
      exiting.postMessage(0);
      return (await once(exiting, 'exit'))[0];
    }),
  ]);
  assert.deepEqual(codes, [1, 1, 3]);
}

async function main(rounds) {
  const relays = [start('relay'), start('relay')];
  for (let round = 0; round < rounds; round++) {
    await passPortAround(relays);
    if (round % 5 === 0) await endBusyWorkers();
  }
  await Promise.all(relays.map((relay) => relay.terminate()));
  console.log('done');
}

if (isMainThread) main(Number(process.argv[2]));
else ROLES[workerData]();
