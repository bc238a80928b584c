// Ends the process with work in flight. Usage: endings.cjs WAY, where `fifo` has no writer.

const { pbkdf2 } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { Worker } = require('node:worker_threads');

const WAYS = {
  exit: () => process.exit(3),
  throw() {
    throw new Error('the end');
  },
  reject: () => void Promise.reject(new Error('the end')),
  signal() {
    process.kill(process.pid, 'SIGTERM');
    setInterval(() => {}, 1000);
  },
  heap() {
    for (const kept = []; ; ) kept.push(new Array(50_000).fill(0));
  },
};

const BUSY = [
  'for (;;);',
  'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)',
  "require('node:fs').readFileSync('fifo')",
];

const start = (code) =>
  new Worker(`require('node:worker_threads').parentPort.postMessage(0); ${code}`, { eval: true });

Promise.all(BUSY.map((code) => once(start(code), 'message'))).then(() => {
  fs.readFile('fifo', () => {});
  pbkdf2('', '', 2 ** 31 - 1, 32, 'sha512', () => {});
  for (let i = 0; i < 100; i++) fs.stat('.', () => {});
  start('');
  console.log('last words');
  setImmediate(WAYS[process.argv[2]]);
});
