const http = require('node:http');
const { exchange, fetchText, serving } = require('./loopback.cjs');

const POST = 'POST / HTTP/1.1\r\nHost: a\r\n';
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;
const requests = {
  'another protocol': '\x16\x03\x01',
  'unknown method': 'BREW / HTTP/1.1\r\n\r\n',
  'control in target': 'GET /\x01 HTTP/1.1\r\n\r\n',
  'no host': 'GET / HTTP/1.1\r\n\r\n',
  'bare LF': `${POST}A: b\nC: d\r\n\r\n`,
  'bare CR': `${POST}A: b\rC: d\r\n\r\n`,
  'space before colon': `${POST}Content-Length : 1\r\n\r\n`,
  'folded line': `${POST}A: b\r\n c\r\n\r\n`,
  'two lengths': `${POST}Content-Length: 1\r\nContent-Length: 1\r\n\r\n`,
  'list of lengths': `${POST}Content-Length: 1, 1\r\n\r\n`,
  'signed length': `${POST}Content-Length: +1\r\n\r\n`,
  'length, then chunked': `${POST}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`,
  'coding, then length': `${POST}Transfer-Encoding: gzip\r\nContent-Length: 1\r\n\r\n`,
  'not chunked': `${POST}Transfer-Encoding: gzip\r\n\r\n`,
  'chunked, but not last': `${POST}Transfer-Encoding: chunked, gzip\r\n\r\n`,
  'chunked and junk': `${POST}Transfer-Encoding: chunked x\r\n\r\n`,
  'chunked and nothing': `${POST}Transfer-Encoding: chunked,\r\n\r\n`,
  'bad chunk size': `${CHUNKED}z\r\n`,
  'LF in an extension': `${CHUNKED}1;a="\n"\r\nx\r\n0\r\n\r\n`,
  'length in trailers': `${CHUNKED}0\r\nContent-Length: 1\r\n\r\n`,
  'long extension': `${CHUNKED}1;${'a'.repeat(17000)}\r\n`,
  'long value': `${POST}A: ${'a'.repeat(17000)}`,
  'long target': `GET /${'a'.repeat(17000)}`,
  'long trailers': `${CHUNKED}0\r\nA: ${'a'.repeat(17000)}`,
  'many fields': `${POST}${'A: b\r\n'.repeat(1000)}\r\n`,
  'just fits': `${POST}Connection: close\r\nA: ${'a'.repeat(16300)}\r\n\r\n`,
};

const server = http.createServer((request, response) => {
  request.resume().on('end', () => response.end('served'));
});
let code;
server.on('connection', (socket) => {
  code = '';
  socket.on('error', (error) => {
    code = error.code;
  });
});
serving(server, async (address) => {
  for (const [name, bytes] of Object.entries(requests)) {
    const reply = await exchange(address, bytes);
    console.log(`${name}: ${reply.split('\r', 1)} ${code}`.trim());
  }
  console.log(await fetchText(address));
});
