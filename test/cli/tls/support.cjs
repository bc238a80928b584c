// For scripts that test_tls.py runs in the folder of its certificates.
const { once } = require('node:events');
const fs = require('node:fs');
const tls = require('node:tls');

const read = (name) => fs.readFileSync(name);
const identity = (name) => ({ key: read(`${name}.key`), cert: read(`${name}.pem`) });
const ca = read('ca.pem');
const host = '127.0.0.1';
const servers = [];

async function listen(server) {
  servers.push(server);
  await once(server.listen(0, host), 'listening');
  return server;
}

const echo = (socket) => socket.on('error', () => {}).pipe(socket);
const serve = (options, listener = echo) =>
  listen(tls.createServer({ ...identity('server'), ...options }, listener));
const dial = (server, options) =>
  tls.connect({ host, port: server.address().port, ca, ...options });

async function connect(server, options) {
  const socket = dial(server, options);
  await once(socket, 'secureConnect');
  return socket;
}

function collect(socket) {
  const chunks = [];
  socket.on('data', (chunk) => chunks.push(chunk));
  return once(socket, 'end').then(() => Buffer.concat(chunks));
}

const exchange = async (socket, text = 'ping') => String(await collect(socket.end(text)));
const closed = (socket) => new Promise((resolve) => socket.once('close', resolve));

async function run(tests) {
  process.exitCode = 1;
  for (const [name, test] of Object.entries(tests)) {
    console.log(name);
    await test();
    for (const server of servers.splice(0)) await once(server.close(), 'close');
  }
  process.exitCode = 0;
}

module.exports = {
  ca,
  closed,
  collect,
  connect,
  dial,
  echo,
  exchange,
  host,
  identity,
  listen,
  read,
  run,
  serve,
};
