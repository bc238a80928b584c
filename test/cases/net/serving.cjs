const { mkdtempSync, existsSync, rmSync } = require('node:fs');
const net = require('node:net');
const { tmpdir } = require('node:os');
const { inherits } = require('node:util');
const { HOST, attempt, event, listening } = require('./helpers.cjs');

for (const options of [-1, {}, { port: true }, { path: 1 }, { port: 0, signal: 1 }])
  attempt(() => net.createServer().listen(options));
attempt(() => net.createServer('x'));

function OldServer() {
  net.Server.call(this, (peer) => peer.end('old'));
}
inherits(OldServer, net.Server);
function OldSocket() {
  net.Socket.call(this);
}
inherits(OldSocket, net.Socket);

async function overUnixSocket() {
  const folder = mkdtempSync(`${tmpdir()}/net-`);
  const path = `${folder}/s`;
  const hide = (error) => error.message.replace(folder, '');
  console.log(hide(await event(net.connect(path), 'error')));
  const server = new OldServer().listen(path);
  console.log(server.address() === path, hide(await event(net.Server().listen(path), 'error')));
  const client = new OldSocket().connect(path);
  console.log(`${await client.toArray()}`, client.address(), client.remoteAddress);
  await server[Symbol.asyncDispose]();
  console.log('left behind', existsSync(path));
  rmSync(folder, { recursive: true });
}

async function limits() {
  const server = net.createServer();
  server.maxConnections = 1;
  const place = await listening(server);
  attempt(() => server.listen(0));
  const taken = await event(net.createServer().listen(place), 'error');
  console.log(taken.message.replace(place.port, 'PORT'), Object.keys(taken));
  const first = net.connect(place);
  await event(server, 'connection');
  net.connect(place).resume();
  console.log(Object.keys(await event(server, 'drop')));
  server.getConnections(console.log);
  server.close(() => console.log('closed after the last connection', first.writableEnded));
  console.log(server.listening, server.address());
  await new Promise(setImmediate);
  first.end();
  await event(server, 'close');
  console.log((await new Promise((resolve) => server.close(resolve))).code);
}

async function boundFirst() {
  const [bound, local] = [new net.BoundSocket({ host: HOST }), new net.BoundSocket({ host: HOST })];
  const [{ port }, { port: localPort }] = [bound.address(), local.address()];
  const server = net.createServer().listen(bound);
  attempt(() => bound.address());
  new net.Socket({ handle: local }).connect(port, HOST).end();
  console.log((await event(server, 'connection')).remotePort === localPort);
  server.close();
}

async function aborted() {
  const controller = new AbortController();
  const server = net
    .createServer()
    .listen({ port: 0, host: HOST, signal: controller.signal }, () => controller.abort());
  await event(server, 'close');
  console.log('aborted');
}

// Prints nothing, since a machine may have no IPv6.
async function overIpv6() {
  const server = net.createServer((peer) => peer.end(`${peer.remoteAddress} ${peer.localFamily}`));
  const error = await new Promise((resolve) =>
    server.on('error', resolve).listen(0, '::1', resolve),
  );
  if (error) return;
  const reply = await net.connect(server.address().port, '::1').toArray();
  require('node:assert').equal(`${reply}`, '::1 IPv6');
  server.close();
}

(async () => {
  for (const step of [overUnixSocket, limits, boundFirst, aborted, overIpv6]) await step();
})();
