const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');

async function primary() {
  cluster.schedulingPolicy = cluster.SCHED_NONE;
  const taken = net.createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const worker = cluster.fork({ TAKEN: taken.address().port });
  const [{ tcp, udp, refusal }] = await once(worker, 'message');
  console.log(refusal);
  console.log(String(await once(net.connect(tcp, '127.0.0.1'), 'data')));
  const client = dgram.createSocket('udp4');
  client.send('ping', udp, '127.0.0.1');
  console.log(String((await once(client, 'message'))[0]));
  client.close();
  taken.close();
  worker.send('leave');
  console.log(await once(worker, 'exit'), worker.exitedAfterDisconnect);
}

async function worker() {
  const [{ code, syscall }] = await once(
    net.createServer().listen(Number(process.env.TAKEN), '127.0.0.1'),
    'error',
  );
  const server = net.createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
  const echo = dgram.createSocket('udp4', (data, from) => echo.send(data, from.port, from.address));
  await Promise.all([once(server, 'listening'), once(echo.bind(0, '127.0.0.1'), 'listening')]);
  process.on('message', () => cluster.worker.disconnect());
  process.send({ tcp: server.address().port, udp: echo.address().port, refusal: [code, syscall] });
}

if (cluster.isPrimary) primary();
else worker();
