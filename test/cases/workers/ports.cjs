const { once } = require('node:events');
const threads = require('node:worker_threads');
const { receiveMessageOnPort } = threads;

const turn = () => new Promise(setImmediate);

async function listenersStartAndHoldThePort() {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage('early');
  await turn();
  console.log('ref', port2.hasRef());
  const onValue = (value) => console.log('value', value);
  port2.on('message', onValue);
  const onEvent = (event) => {
    console.log(event.constructor.name, event.data, event.target === port2, event.ports);
  };
  port2.addEventListener('message', onEvent);
  console.log('ref', port2.hasRef(), port2.eventNames().includes('message'));
  port1.postMessage(new Map([[1, new Date(0)]]));
  await turn();
  port2.off('message', onValue).off('message', onEvent);
  port1.postMessage('kept');
  await turn();
  console.log(port2.hasRef(), receiveMessageOnPort(port2), receiveMessageOnPort(port2));
  port2.once('custom', console.log);
  console.log(port2.emit('custom', 1), port2.emit('custom', 2));
  console.log(port2.on('message', onValue).removeAllListeners().hasRef());
  port2.unref();
}

async function closing() {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', (value) => console.log('before close', value));
  port1.postMessage(1);
  port1.close(() => console.log('first closed'));
  port1.postMessage(2);
  setImmediate(() => {
    console.log('check 1');
    setImmediate(() => console.log('check 2'));
  });
  const [event] = await once(port2, 'close');
  console.log('second closed', event.type, port2.hasRef());
}

async function closingInAListener() {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', (value) => {
    console.log('closing at', value);
    port2.close();
  });
  for (const value of [1, 2]) port1.postMessage(value);
  port1.ref();
  await once(port1, 'close');
}

async function transfers() {
  const outer = new MessageChannel();
  const inner = new MessageChannel();
  const bytes = new Uint8Array([1, 2, 3]);
  const shared = new Int32Array(new SharedArrayBuffer(4));
  inner.port1.postMessage('queued before the move');
  inner.port2.on('close', () => console.log('the old object closes'));
  const error = new DOMException('why', 'AbortError');
  outer.port1.postMessage(
    { bytes, shared, port: inner.port2, again: inner.port2, error },
    { transfer: [bytes.buffer, inner.port2] },
  );
  shared[0] = 7;
  const { data, ports } = await new Promise((resolve) => {
    outer.port2.onmessage = resolve;
  });
  console.log(
    bytes.length,
    data.bytes,
    data.shared,
    data.port === data.again,
    ports[0] === data.port,
  );
  console.log(data.error instanceof DOMException, data.error.name, data.error.message);
  const moved = structuredClone(data.port, { transfer: [data.port] });
  console.log(await once(moved, 'message'));
  outer.port1.close();
  await once(outer.port2, 'close');
}

async function broadcast() {
  const [a, b, c, other] = ['x', 'x', 'x', 'y'].map((name) => new BroadcastChannel(name));
  for (const [name, channel] of Object.entries({ a, b, other })) {
    channel.onmessage = ({ data }) => console.log(name, data);
  }
  a.postMessage({ n: 1 });
  console.log(receiveMessageOnPort(c), a);
  await turn();
  await turn();
  for (const channel of [a, b, c, other]) channel.close();
}

async function main() {
  for (const step of [
    listenersStartAndHoldThePort,
    closing,
    closingInAListener,
    transfers,
    broadcast,
  ]) {
    await turn();
    await step();
  }
}
main();
