// Names and values are remembered between messages, which must change no result.
const http = require('node:http');
const { exchange, serving, show } = require('./loopback.cjs');

function attempt(action) {
  try {
    action();
    return 'accepted';
  } catch (error) {
    return error.code;
  }
}

for (const count of [3, 40]) {
  const message = new http.OutgoingMessage();
  for (let i = 0; i < count; i++) message.setHeader(`X-${i}`, i);
  for (let i = 0; i < count; i++) if (i !== 1) message.removeHeader(`x-${i}`);
  message.setHeader('X-0', 'again').setHeader('x-1', 'renamed').appendHeader('X-0', 'more');
  show(`${count} set`, [
    message.getRawHeaderNames(),
    message.getHeaders(),
    message.hasHeader('X-2'),
  ]);
}

const server = http.createServer((request, response) => {
  const value = decodeURIComponent(request.url.slice(1));
  if (value === 'show') show('request', [request.headers, request.rawHeaders]);
  const given = Object.assign(Object.create({ Inherited: 'no' }), { 'X-Value': value });
  show(
    request.url,
    attempt(() => response.writeHead(200, given)),
  );
  response.end(Buffer.from('\u00e9'));
});

const FIELDS = [
  'HOST: x',
  'host: y',
  'Accept: a',
  'ACCEPT: b',
  'Cookie: c',
  'cookie: d',
  'Set-Cookie: e',
  'X-Own: f',
  'x-own: g',
  'Empty:',
  'constructor: h',
  'Connection: close',
  'Via:',
];

serving(server, async (address) => {
  for (const path of [
    'show',
    'same',
    'same',
    'same%0D%0AX:%20y',
    'same%0D%0AX:%20y',
    '%C3%A9',
    '%C3%A9',
    '',
  ]) {
    show(
      'reply',
      await exchange(address, `GET /${path} HTTP/1.1\r\n${FIELDS.join('\r\n')}\r\n\r\n`),
    );
  }
});
