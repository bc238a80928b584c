const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');

async function ask(port) {
  const [answer] = await once(net.connect(port, '127.0.0.1'), 'data');
  return String(answer);
}

async function main() {
  const workers = [cluster.fork(), cluster.fork()];
  const places = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  const [[{ port, ...rest }], [other]] = places;
  console.log(rest, port === other.port, Object.keys(cluster.workers));

  const seen = new Set();
  while (seen.size < 2) seen.add(await ask(port));
  console.log([...seen].sort());

  workers[0].kill();
  console.log(await once(workers[0], 'exit'), workers[0].exitedAfterDisconnect);
  console.log(await ask(port));

  cluster.disconnect();
  console.log(await once(workers[1], 'exit'), workers[1].exitedAfterDisconnect, workers[1].state);
}

if (cluster.isPrimary) main();
else net.createServer((socket) => socket.end(`worker ${cluster.worker.id}`)).listen(0, '127.0.0.1');
