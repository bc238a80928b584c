// All sockets read into the same memory. Whatever a script or a parser keeps must be a copy.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { exchange, serving, show } = require('./loopback.cjs');

const kept = {};
const server = http.createServer((request, response) => {
  kept[request.url] = [];
  request.on('data', (part) => kept[request.url].push(part));
  request.on('end', () => response.end());
});
server.on('upgrade', (_request, socket, head) => {
  kept.upgrade = [head];
  socket.end();
});
server.on('clientError', (error, socket) => {
  kept.error = [error.rawPacket];
  socket.end();
});

const post = (path, body, connection = 'close') =>
  `POST ${path} HTTP/1.1\r\nHost: x\r\nConnection: ${connection}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

serving(server, async (address) => {
  const overwrite = () => exchange(address, post('/noise', '#'.repeat(4000)));
  await exchange(address, post('/short', 'tide'));
  await exchange(address, post('/long', 'wave'.repeat(30)));
  await exchange(
    address,
    'GET / HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: y\r\n\r\nfirst frame',
  );
  await exchange(address, 'NONSENSE\r\n');

  const both = post('/whole', 'one', 'keep-alive') + post('/split', 'two');
  const socket = net.connect(address);
  socket.write(both.slice(0, -12));
  await once(socket, 'data');
  await overwrite();
  await once(socket.end(both.slice(-12)), 'close');

  await overwrite();
  delete kept['/noise'];
  for (const [name, parts] of Object.entries(kept)) show(name, String(Buffer.concat(parts)));
});
