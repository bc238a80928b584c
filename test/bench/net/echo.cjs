// Clients that each send a message and wait for all of its echo, again and again.
const net = require('node:net');

const [clients, rounds, size] = process.argv.slice(2, 5).map(Number);
const message = process.argv[5] === 'text' ? 'x'.repeat(size) : Buffer.alloc(size, 'x');
let echoed = 0;
let left = clients;

const server = net.createServer({ noDelay: true }, (peer) => peer.pipe(peer));
server.listen(0, '127.0.0.1', () => {
  for (let i = 0; i < clients; i++) {
    const client = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
    let received = 0;
    client.write(message);
    client.on('data', (chunk) => {
      received += chunk.length;
      if (received === rounds * size) client.end();
      else if (received % size === 0) client.write(message);
    });
    client.on('close', () => {
      echoed += received;
      if (--left === 0) server.close(() => console.log(echoed));
    });
  }
});
