import { hash } from 'node:crypto';
import { once } from 'node:events';
import { constants, deflateRawSync } from 'node:zlib';
import { serve } from './server.mjs';

const [FINAL, COMPRESSED, TEXT, CLOSE, PING, PONG] = [0x80, 0x40, 1, 8, 9, 10];
const frame = (first, data) => Buffer.concat([Buffer.of(first, data.length), Buffer.from(data)]);

/** Sends each short frame back, unmasked. A pong comes back as text. */
function echoFrames(socket) {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 6 + (pending[1] & 0x7f)) {
      const end = 6 + (pending[1] & 0x7f);
      const data = pending.subarray(6, end).map((byte, i) => byte ^ pending[2 + (i % 4)]);
      const opcode = pending[0] & 15;
      socket.write(frame(FINAL | (opcode === PONG ? TEXT : opcode), data));
      if (opcode === CLOSE) socket.end();
      pending = pending.subarray(end);
    }
  });
}

const { origin, server } = await serve({});
server.on('upgrade', ({ url, headers }, socket) => {
  if (url === '/refused') return socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
  const accept = hash(
    'sha1',
    `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`,
    'base64',
  );
  socket.write(
    'HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n' +
      `Sec-WebSocket-Accept: ${accept}\r\nSec-WebSocket-Protocol: chat\r\n` +
      'Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n',
  );
  if (url === '/dropped') return socket.end();
  const packed = deflateRawSync('squeezed', { finishFlush: constants.Z_SYNC_FLUSH }).subarray(
    0,
    -4,
  );
  socket.write(frame(FINAL | COMPRESSED | TEXT, packed));
  socket.write(
    Buffer.concat([frame(TEXT, 'in two '), frame(FINAL, 'frames'), frame(FINAL | PING, 'pinged')]),
  );
  echoFrames(socket);
});
server.ref();

const open = (path) => new WebSocket(`${origin.replace('http', 'ws')}/${path}`, ['other', 'chat']);
const closing = (socket) =>
  new Promise((resolve) => {
    socket.onerror = (event) => console.log('error', event instanceof ErrorEvent);
    socket.onclose = (event) =>
      resolve([event instanceof CloseEvent, event.code, event.reason, event.wasClean]);
  });

const socket = open('echo');
const inbox = new ReadableStream({
  start: (controller) => socket.addEventListener('message', (event) => controller.enqueue(event)),
}).values();
const next = async () => (await inbox.next()).value;
await once(socket, 'open');
console.log(socket.readyState, socket.protocol, socket.extensions);
console.log((await next()).data, (await next()).data, (await next()).data);
socket.send('é');
const message = await next();
console.log(message instanceof MessageEvent, message.data, message.ports);
socket.send(new Blob(['blob']));
console.log(await (await next()).data.text());
socket.binaryType = 'arraybuffer';
socket.send(Uint8Array.of(1, 2));
console.log((await next()).data);
socket.close(4000, 'done');
console.log(await closing(socket), socket.readyState);

console.log(await closing(open('refused')));
console.log(await closing(open('dropped')));
server.unref();
