const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { exchange, fetchText, serving, show } = require('./loopback.cjs');

const headers = { Connection: 'Upgrade', Upgrade: 'echo' };
const SWITCH = 'HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n';
const server = http.createServer((request, response) => response.end(`plain ${request.upgrade}`));

serving(server, async (address) => {
  show('with no listener', await fetchText({ ...address, headers }));
  show('CONNECT with no listener', await exchange(address, 'CONNECT a:1 HTTP/1.1\r\n\r\n'));

  for (const [event, reply, options] of [
    ['upgrade', SWITCH, { headers }],
    ['connect', 'HTTP/1.1 200 OK\r\n\r\n', { method: 'CONNECT', path: 'a:1' }],
  ]) {
    server.once(event, (request, socket) => {
      show(event, [request.method, request.url, request.upgrade, socket.parser]);
      socket.write(`${reply}early, `);
      socket.pipe(socket);
    });
    const [response, socket, head] = await once(http.get({ ...address, ...options }), event);
    show(response.statusCode, head + (await text(socket.end('late'))));
  }

  server.once('upgrade', async (request, socket, head) => {
    socket.end(`body ${await text(request)}, then ${head}`);
  });
  const head =
    'POST / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: a\r\nContent-Length: 2';
  show('with a body', await exchange(address, `${head}\r\n\r\nabcd`));
});
