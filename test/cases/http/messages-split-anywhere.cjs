// Any Duplex is a connection, and where its chunks end makes no difference.
const http = require('node:http');
const { Duplex } = require('node:stream');
const { text } = require('node:stream/consumers');

const REQUESTS =
  'POST /a?b HTTP/1.1\r\nHost: a\r\nhost: b\r\nCookie: x\r\nCookie: y\r\nSet-Cookie: z\r\n' +
  'Accept:  1 \r\nAccept: 2\r\nEmpty:\r\nTransfer-Encoding: gzip, chunked\r\n\r\n' +
  '3;n="v"\r\nebb\r\nA\r\n and flow.\r\n0\r\nSum: \xe9\r\n\r\n' +
  'PUT http://a/ HTTP/1.0\r\nContent-Length: 4\r\n\r\ntide';
const RESPONSES = 'HTTP/1.1 103 Early\r\nA: b\r\n\r\nHTTP/1.1 200\r\nC: d\r\n\r\nuntil the end';

function connection(bytes, size) {
  const duplex = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  for (let at = 0; at < bytes.length; at += size) duplex.push(bytes.slice(at, at + size), 'latin1');
  return duplex;
}

async function describe(message) {
  const body = await text(message);
  const { method, url, statusCode, statusMessage, httpVersion, headers, trailers } = message;
  const facts = [method, url, statusCode, statusMessage, httpVersion, headers, trailers, body];
  return JSON.stringify([...facts, message.rawHeaders.length, message.headersDistinct.accept]);
}

(async () => {
  const seen = new Set();
  for (let size = 1; size <= REQUESTS.length; size++) {
    const parts = [];
    await new Promise((resolve) => {
      const server = http.createServer(
        (request) => parts.push(describe(request)) === 2 && resolve(),
      );
      server.emit('connection', connection(REQUESTS, size));
    });
    await new Promise((resolve) => {
      const socket = connection(RESPONSES, size);
      socket.push(null);
      http
        .get({ createConnection: () => socket }, (response) =>
          resolve(parts.push(describe(response))),
        )
        .on('information', ({ statusCode, headers }) => parts.push(`${statusCode} ${headers.a}`));
    });
    seen.add((await Promise.all(parts)).join('\n'));
  }
  console.log([...seen].join('\nor\n'));
})();
