const { readdirSync } = require('node:fs');
const { Worker } = require('node:worker_threads');
const run = require('./fixtures/run.cjs');

const terminateWhenReady = (worker) => worker.once('message', () => worker.terminate());

/** Each says that it is ready, and then never ends by itself. */
const STUCK = [
  function spinning({ parentPort }) {
    process.on('exit', () => console.log('not run'));
    parentPort.postMessage('spinning');
    try {
      for (;;);
    } finally {
      console.log('not run');
    }
  },
  function blocked({ parentPort }) {
    parentPort.postMessage('blocked');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
  function idle({ parentPort }) {
    parentPort.on('message', () => {}).postMessage('idle');
  },
  async function microtasks({ parentPort }) {
    parentPort.postMessage('microtasks');
    for (;;) await null;
  },
  function immediates({ parentPort }) {
    parentPort.postMessage('immediates');
    setImmediate(function again() {
      setImmediate(again);
      process.nextTick(() => new Error('').stack);
    });
  },
  function withJobsAndFiles({ parentPort }) {
    const fs = require('node:fs');
    fs.openSync(process.execPath);
    for (let i = 0; i < 20; i++) fs.open(process.execPath, () => {});
    parentPort.postMessage('jobs and files');
    for (;;);
  },
  function inVm({ parentPort }) {
    parentPort.postMessage('vm');
    for (;;) {
      try {
        require('node:vm').runInNewContext('for (;;);', {}, { timeout: 60_000 });
      } catch {}
    }
  },
  function withChild({ parentPort, Worker }) {
    new Worker('for (;;);', { eval: true }).on('online', () => parentPort.postMessage('child'));
  },
];

async function main() {
  await run(() => {
    process.on('exit', (code) => console.log('exit event', code));
    setTimeout(() => console.log('not run'), 60_000);
    queueMicrotask(() => {
      try {
        process.exit(3);
      } finally {
        console.log('not run');
      }
    });
  });
  await run(() => {
    process.exitCode = 4;
  });
  await run(
    ({ parentPort }) => {
      parentPort.postMessage('before the throw');
      class Custom extends RangeError {
        name = 'Custom';
      }
      throw Object.assign(new Custom('boom', { cause: new TypeError('root') }), {
        code: 'E',
        f() {},
      });
    },
    {},
    (worker) => {
      worker.on('error', (error) =>
        console.log(/\[worker eval\]:\d/.test(error.stack), `${error.cause}`),
      );
    },
  );
  await run(() => Promise.reject(new SyntaxError('rejected')));
  await run(() =>
    setTimeout(() => {
      throw { plain: 1 };
    }),
  );
  await run(function recurse() {
    recurse();
  });
  await run('await new Promise(() => {})', {
    eval: true,
    stderr: true,
    execArgv: ['--no-warnings'],
  });
  await run(
    () => {
      for (const all = []; ; ) all.push({ all });
    },
    { resourceLimits: { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 2 } },
  );

  const countDescriptors = () => readdirSync('/proc/self/fd').length;
  const before = countDescriptors();
  for (const stuck of STUCK) await run(stuck, {}, terminateWhenReady);
  console.log('descriptors left open:', countDescriptors() - before);

  const last = new Worker('for (;;);', { eval: true });
  last.on('online', () => last.unref());
}
main();
