// Terminates a worker in each state. Prints its exit code, and any descriptors that it left.

const { once } = require('node:events');
const fs = require('node:fs');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

// Each runs in the worker, and calls `up` on reaching its state.
const STATES = {
  computing(up) {
    for (up(); ; );
  },
  catching(up) {
    for (up(); ; ) {
      try {
        for (;;);
      } catch {}
    }
  },
  ticks(up) {
    const again = () => process.nextTick(again);
    again(up());
  },
  async microtasks(up) {
    for (up(); ; ) await 0;
  },
  immediates(up) {
    const again = () => setImmediate(again);
    again(up());
  },
  timer: (up) => up(setTimeout(() => {}, 1e9)),
  regexp: (up) => /(a+)+b/.test('a'.repeat(99), up()),
  atomics: (up) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, up()),
  sandbox: (up) => require('node:vm').runInNewContext('up(); for (;;);', { up }, { timeout: 1e9 }),
  module(up) {
    globalThis.up = up;
    import('data:text/javascript,up(); await new Promise((r) => setTimeout(r, 1e9))');
  },
  printing(up) {
    for (up(); ; ) console.log('line');
  },
  reading(up) {
    const again = () => fs.readFile('/proc/self/stat', again);
    for (let i = 0; i < 50; i++) again();
    up();
  },
  opened: (up) =>
    fs.promises
      .open('/dev/null')
      .then(up)
      .then(() => setInterval(Date, 1e9)),
  blockedJob: (up) => up(fs.readFile('fifo', Date)),
  compressing(up) {
    fs.createReadStream('/dev/zero').pipe(require('node:zlib').createGzip()).once('data', up);
  },
  connected(up) {
    const net = require('node:net');
    const server = net.createServer(up).listen(0, '127.0.0.1', () => {
      net.connect(server.address().port, '127.0.0.1').write(Buffer.alloc(2 ** 24));
    });
  },
  watching: (up) => up(fs.watch('.')),
  parenting: (up) => require('node:child_process').spawn('cat').on('spawn', up),
  nesting(up) {
    new Worker('for (;;);', { eval: true }).on('online', up);
  },
  exiting(up) {
    process.on('exit', () => {
      for (up(); ; );
    });
  },
  failing(up) {
    process.on('uncaughtException', () => {
      for (up(); ; );
    });
    throw new Error('unheard');
  },
};

const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;

async function terminate(name, event) {
  const before = countDescriptors();
  const worker = new Worker(__filename, { workerData: name, stdout: true });
  if (event) await once(worker, event);
  const ended = worker.terminate();
  // As in Node, a worker ends only when its jobs have.
  if (name === 'blockedJob') fs.writeFileSync('fifo', '');
  const exitCode = await ended;
  const left = countDescriptors() - before;
  return left > 0 ? `${left} left open` : `exit ${exitCode}`;
}

const attempts = {
  unstarted: () => terminate('computing').then(() => {}),
  online: () => terminate('computing', 'online'),
};
for (const name of Object.keys(STATES)) attempts[name] = () => terminate(name, 'message');
if (isMainThread) require('./attempts.cjs')(attempts);
else STATES[workerData](() => void parentPort.postMessage(0));
