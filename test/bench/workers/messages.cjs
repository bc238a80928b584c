const { once } = require('node:events');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const [mode, count, inFlight] = process.argv
  .slice(2)
  .map((word, i) => (i === 0 ? word : Number(word)));

const echo = (port) => port.on('message', (message) => port.postMessage(message));

function exchange(port, finish) {
  let [sent, received, sum] = [0, 0, 0];
  const send = () => port.postMessage({ id: sent++, name: 'task', values: [1, 2, 3] });
  port.on('message', ({ id }) => {
    sum += id;
    if (sent < count) send();
    if (++received < count) return;
    console.log(sum);
    finish();
  });
  while (sent < inFlight) send();
}

async function startAll() {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const [code] = await once(new Worker('process.exitCode = 2', { eval: true }), 'exit');
    sum += code;
  }
  console.log(sum);
}

if (!isMainThread) {
  echo(parentPort);
} else if (mode === 'start') {
  startAll();
} else if (mode === 'local') {
  const { port1, port2 } = new MessageChannel();
  echo(port2);
  exchange(port1, () => port1.close());
} else {
  const worker = new Worker(__filename);
  exchange(worker, () => worker.terminate());
}
