// A server drains between a request's body and its end, unless a script is what feeds it. The
// chunks of one read make one `data` event.
const http = require('node:http');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { exchange, host, serving } = require('./loopback.cjs');

const POST = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n';
const SIZED = `${POST}Content-Length: 2\r\n\r\nhi`;
const CHUNKS = 'Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n1\r\nc\r\n';

const server = http.createServer(async (request, response) => {
  request.on('data', (part) => console.log(`data ${part}`, request.complete));
  await null;
  console.log('awaited', request.complete, request.readableEnded);
  request.on('end', () => response.end());
  if (request.readableEnded) response.end();
});

async function main() {
  await serving(server, async (address) => {
    for (const bytes of [SIZED, `${POST}${CHUNKS}0\r\n\r\n`, `${POST}${CHUNKS}z\r\n`]) {
      console.log((await exchange(address, bytes)).split('\r', 1)[0]);
    }
  });

  const raw = net.createServer((socket) => {
    socket.resume().end(`HTTP/1.1 200 OK\r\n${CHUNKS}0\r\n\r\n`);
  });
  await serving(raw, async ({ port }) => {
    await new Promise((resolve) => {
      http.get({ host, port }, (response) => {
        response.on('data', (part) => console.log(`response ${part}`)).on('end', resolve);
      });
    });
  });

  const stream = new Duplex({ read() {}, write: (_part, _encoding, done) => done() });
  http.createServer(() => process.nextTick(console.log, 'tick')).emit('connection', stream);
  setImmediate(() => {
    stream.push(SIZED);
    console.log('pushed');
  });
}

main();
