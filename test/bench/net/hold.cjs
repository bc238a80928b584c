// A server that holds many connections at once, each of which has sent something. The clients are
// in two other processes, so that neither their memory nor their descriptors are the server's.
const { spawn } = require('node:child_process');
const net = require('node:net');

const HOST = '127.0.0.1';
const CHILDREN = 2;
// Below the server's backlog.
const CONNECTING_AT_ONCE = 100;
const [count, port] = process.argv.slice(2).map(Number);

if (port) {
  let started = 0;
  const connect = () => {
    if (started++ >= count) return;
    const client = net.connect(port, HOST).once('data', connect);
    client.on('error', () => process.exit()).write('hello');
  };
  for (let i = 0; i < CONNECTING_AT_ONCE; i++) connect();
} else {
  const peers = [];
  const server = net.createServer((peer) =>
    peer.once('data', (greeting) => {
      peer.write(greeting);
      if (peers.push(peer) < count) return;
      console.log(peers.length);
      // A reset leaves no port waiting to be used again.
      for (const each of peers) each.resetAndDestroy();
      server.close();
    }),
  );
  server.listen(0, HOST, () => {
    const args = [__filename, count / CHILDREN, server.address().port].map(String);
    for (let i = 0; i < CHILDREN; i++) spawn(process.execPath, args, { stdio: 'ignore' }).unref();
  });
}
