// Usage: requests.cjs COUNT BODY_BYTES. The server gives a fixed reply, so the time is the client's.

const { createServer } = require('node:net');

const [count, size] = process.argv.slice(2).map(Number);
const head = `HTTP/1.1 200 OK\r\nContent-Length: ${size}\r\n\r\n`;
const reply = Buffer.alloc(head.length + size, 'x');
reply.write(head);

const server = createServer((socket) => socket.on('data', () => socket.write(reply)));
server.listen(0, '127.0.0.1', async () => {
  const url = `http://127.0.0.1:${server.address().port}/`;
  let received = 0;
  for (let i = 0; i < count; i++) received += (await (await fetch(url)).arrayBuffer()).byteLength;
  console.log(received);
  process.exit();
});
