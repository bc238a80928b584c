const threads = require('node:worker_threads');
const { Worker } = threads;

const { port1: port } = new MessageChannel();
const other = new MessageChannel().port1;
const closed = new MessageChannel().port1;
closed.close();
const buffer = new ArrayBuffer(1);
const [pinned, secret] = [new ArrayBuffer(1), Object.freeze({})];
threads.markAsUntransferable(pinned);
threads.markAsUncloneable(secret);
const channel = new BroadcastChannel('x');
channel.close();

for (const attempt of [
  () => new MessagePort(),
  () => MessageChannel(),
  () => port.postMessage(),
  () => port.postMessage(1, 1),
  () => port.postMessage(1, { transfer: 1 }),
  () => port.postMessage(1, [{}]),
  () => port.postMessage(1, [port]),
  () => port.postMessage(other),
  () => port.postMessage(1, [buffer, buffer]),
  () => port.postMessage(1, [other, other]),
  () => port.postMessage(1, [buffer, closed]),
  () => port.postMessage(1, [buffer, pinned]),
  () => port.postMessage(Symbol('s'), [buffer]),
  () => port.postMessage({ secret }),
  () => closed.postMessage(new URL('http://a')),
  () => threads.receiveMessageOnPort({}),
  () => new MessageEvent('x', { source: 1 }),
  () => new MessageEvent('x', { ports: [1] }),
  () => new MessageEvent('x', { ports: 1 }),
  () => new BroadcastChannel(),
  () => channel.postMessage(1),
  () => new Worker(1),
  () => new Worker('a.js'),
  () => new Worker('file:///a.js'),
  () => new Worker(new URL('http://a')),
  () => new Worker(1, { eval: true }),
  () => new Worker('', { eval: true, env: 1 }),
  () => new Worker('', { eval: true, argv: 1 }),
  () => new Worker('', { eval: true, name: 1 }),
  () => new Worker('', { eval: true, execArgv: ['--foo'] }),
  () => new Worker('', { eval: true, workerData: Symbol('s') }),
]) {
  try {
    attempt();
    console.log('no error from', `${attempt}`);
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
console.log(buffer.byteLength, [pinned, buffer, 1].map(threads.isMarkedAsUntransferable));
