const { once } = require('node:events');
const http = require('node:http');
const { Duplex } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');
const { exchange, serving } = require('./loopback.cjs');

const get = (path, more = '') => `GET ${path} HTTP/1.1\r\nHost: a\r\n${more}\r\n`;

async function answersInOrder() {
  const waiting = [];
  const server = http.createServer((request, response) => {
    if (waiting.unshift(() => response.end(`<${request.url}>`)) < 3) return;
    for (const answer of waiting) answer();
  });
  await serving(server, async (address) => {
    const reply = await exchange(
      address,
      get('/1') + get('/2') + get('/3', 'Connection: close\r\n'),
    );
    console.log(reply.match(/<.*?>/g).join(''));
  });
}

/** A client that sends as fast as it is let, and reads nothing until it is told to. */
async function flood(label, total, chunkAt, onRequest) {
  let sent = 0;
  let isReading = false;
  let unblock;
  const client = new Duplex({
    read() {
      setImmediate(() => sent < total && this.push(chunkAt(sent++)));
    },
    write(_chunk, _encoding, done) {
      if (isReading) done();
      else unblock = done;
    },
  });
  const server = http.createServer(onRequest);
  server.emit('connection', client);
  for (let i = 0; i < total * 2; i++) await turn();
  console.log(label, 'is held back:', sent < total / 2);
  isReading = true;
  unblock?.();
  server.emit('reading');
  await once(server, 'done');
  console.log(label, 'is served in full:', sent === total);
}

(async () => {
  await answersInOrder();
  let served = 0;
  const page = Buffer.alloc(10_000);
  const batch = get('/', `Padding: ${'x'.repeat(1000)}\r\n`).repeat(10);
  await flood(
    'a pipeline',
    200,
    () => batch,
    function answer(_, response) {
      response.end(page);
      if (++served === 2000) setImmediate(() => this.emit('done'));
    },
  );
  const head = get('/', `Content-Length: ${page.length * 199}\r\n`);
  await flood(
    'an upload',
    200,
    (i) => (i ? page : head),
    function wait(request) {
      this.on('reading', () => request.resume().on('end', () => this.emit('done')));
    },
  );
})();
