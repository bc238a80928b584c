// The same bytes, whole or in any split, must give a server or a client the same result.

const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { below, count, damage, pick, some, split, text } = require('./random.cjs');

const HOST = '127.0.0.1';
const OPTIONS = { maxHeaderSize: 400, requireHostHeader: false };
const MARKS = [...Buffer.from('\r\n \t:;,0\0')];
const FIELDS = ['A: b', 'a:c ', 'Set-Cookie: é', 'Empty:', 'Connection: keep-alive'];
const RARE_FIELDS = [
  'Content-Length: 2',
  'Transfer-Encoding: gzip',
  ' folded',
  'Expect: 100-continue',
];

const field = () =>
  below(12) ? pick(FIELDS) : pick([...RARE_FIELDS, `Long: ${'x'.repeat(280 + below(120))}`]);
const lines = (list) => list.map((line) => `${line}\r\n`).join('');
const content = () => text(1, 9, ['a', '\r\n', '0', 'GET ']);

function chunk() {
  const data = content();
  return lines([data.length.toString(16) + pick(['', '', ';a=b', ';a="b;"']), data]);
}

function message(firstLines) {
  const data = content();
  const [framing, body] = pick([
    [[], ''],
    [[`Content-Length: ${data.length}`], data],
    [
      ['Transfer-Encoding: chunked'],
      some(0, 3, chunk).join('') + lines([0, ...some(0, 1, field), '']),
    ],
  ]);
  return lines([...firstLines, ...some(0, 3, field), ...framing, '']) + body;
}

const version = () => (below(8) ? 'HTTP/1.1' : 'HTTP/1.0');
const request = () =>
  text(0, 1, ['', '\r\n']) +
  message([`${pick(['GET', 'POST', 'M-SEARCH'])} /a?b ${version()}`, 'Host: h']);
const response = () =>
  text(0, 1, ['', 'HTTP/1.1 100 Continue\r\n\r\n']) +
  message([`${version()} ${pick(['200 OK', '200', '204 No Content', '404 '])}`]);

/** Fills in an entry as the message arrives. */
function record(incoming, log) {
  const entry = { line: [incoming.method, incoming.url, incoming.statusCode], body: '' };
  log.push(Object.assign(entry, { fields: incoming.rawHeaders }));
  incoming.setEncoding('latin1').on('error', () => {});
  incoming.on('data', (data) => (entry.body += data));
  incoming.on('end', () => (entry.trailers = incoming.rawTrailers));
  return () => {
    // How much of a broken message is seen first is a matter of timing.
    if (!incoming.complete) log.splice(log.indexOf(entry), 1);
  };
}

async function send(socket, pieces) {
  socket
    .setNoDelay()
    .on('error', () => {})
    .resume();
  for (const piece of pieces) {
    socket.write(piece);
    await nextTurn().then(nextTurn);
  }
  socket.end();
}

const closed = (emitter) => new Promise((resolve) => emitter.on('close', resolve));

async function throughServer(server, pieces) {
  const [log, checks, errors] = [[], [], []];
  server.removeAllListeners('request').removeAllListeners('clientError');
  // An answer could close the connection, at a moment that depends on the split.
  server.on('request', (incoming) => checks.push(record(incoming, log)));
  server.on('clientError', (error, socket) => {
    errors.push(error.code);
    nextTurn().then(() => socket.destroy());
  });
  const client = net.connect(server.address().port, HOST);
  const [socket] = await once(server, 'connection');
  await Promise.all([closed(socket), closed(client), send(client, pieces)]);
  for (const check of checks) check();
  return { log, error: errors[0] };
}

async function throughClient(server, pieces) {
  const [log, checks, errors] = [[], [], []];
  const sent = http.get({ ...OPTIONS, host: HOST, port: server.address().port, agent: false });
  sent.on('response', (incoming) => checks.push(record(incoming, log)));
  sent.on('error', (error) => errors.push(error.code));
  const [socket] = await once(server, 'connection');
  await Promise.all([closed(sent), send(socket, pieces)]);
  for (const check of checks) check();
  // What follows a whole response is heard only if it comes before the socket is closed.
  return { log, error: log.length > 0 ? undefined : errors[0] };
}

(async () => {
  const sides = [
    [throughServer, http.createServer(OPTIONS), () => some(1, 3, request).join('')],
    [throughClient, net.createServer(), response],
  ];
  await Promise.all(sides.map(([, server]) => once(server.listen(0, HOST), 'listening')));
  for (let i = 0; i < count; i++) {
    const [through, server, make] = sides[i % sides.length];
    const clean = Buffer.from(make(), 'latin1');
    const bytes = below(2) ? clean : damage(clean, MARKS);
    const input = JSON.stringify(bytes.toString('latin1'));
    const whole = await through(server, [bytes]);
    const parted = await through(server, split(bytes));
    // A line that is both too long and malformed may be refused for either.
    const isTooLong = [whole, parted].some(({ error }) => error === 'HPE_HEADER_OVERFLOW');
    if (isTooLong && whole.error && parted.error) parted.error = whole.error;
    assert.deepStrictEqual({ input, ...parted }, { input, ...whole });
    console.log(input, whole.log.length, whole.error);
  }
  for (const [, server] of sides) server.close();
})();
