// A TLS client and an echo server in one process.
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const tls = require('node:tls');

const [way, count] = process.argv.slice(2);
const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(name));
const host = '127.0.0.1';
const server = tls.createServer({ key, cert, noDelay: true }, (socket) => socket.pipe(socket));
let received = 0;

function connect() {
  const socket = tls.connect({ host, port: server.address().port, ca: cert }).setNoDelay();
  return socket.on('data', ({ length }) => {
    received += length;
  });
}

const WAYS = {
  async handshakes(total) {
    for (let i = 0; i < total; i++) await once(connect().end('x'), 'close');
  },
  async bulk(total) {
    const socket = connect();
    const chunk = Buffer.alloc(65536);
    for (let i = 0; i < total; i++) if (!socket.write(chunk)) await once(socket, 'drain');
    await once(socket.end(), 'close');
  },
  async turns(total) {
    const socket = connect();
    socket.on('data', () => (received < total ? socket.write('x') : socket.end())).write('x');
    await once(socket, 'close');
  },
};

server.listen(0, host, async () => {
  await WAYS[way](Number(count));
  server.close();
  console.log(received);
});
