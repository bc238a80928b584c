// Replies that the kernel takes in part, or not at all, arrive whole and in order.
const { createHash } = require('node:crypto');
const http = require('node:http');
const net = require('node:net');
const { setTimeout } = require('node:timers/promises');
const { serving, show } = require('./loopback.cjs');

const COUNT = 6000;
let peer;
let finished = 0;

const server = http.createServer((request, response) => {
  const number = Number(request.url.slice(1));
  const body = `${number}\u00e9`.padEnd(2000, '.');
  response.sendDate = false;
  if (number % 3 === 0) response.writeHead(200);
  response.end(number % 2 === 0 ? body : Buffer.from(body), () => finished++);
  peer = request.socket;
});

serving(server, async (address) => {
  const hash = createHash('sha256');
  const client = net.connect(address).pause();
  client.on('data', (data) => hash.update(data));
  for (let i = 1; i <= COUNT; i++) {
    client.write(
      `GET /${i} HTTP/1.1\r\nHost: x\r\n${i === COUNT ? 'Connection: close\r\n' : ''}\r\n`,
    );
  }
  // Nothing is read until the socket has filled.
  while (!peer?.writableLength && finished < COUNT) await setTimeout(1);
  client.resume();
  await new Promise((resolve) => client.on('close', resolve));
  show('replies', [finished, hash.digest('hex')]);
});
