const http = require('node:http');
const { exchange, serving, show } = require('./loopback.cjs');

const answers = {
  whole: (response) => response.end('héllo'),
  bytes: (response) => response.setHeader('X-Latin', 'é').end(new Uint8Array([104, 105])),
  parts(response) {
    response.write('é');
    response.write('');
    response.write('6869', 'hex');
    response.end(Buffer.from('!'));
  },
  trailers(response) {
    response.setHeader('Trailer', 'Sum').addTrailers({ Sum: [1, 2] });
    response.end('x');
  },
  empty: (response) => response.writeHead(204).end('dropped'),
  lists: (response) => response.writeHead(200, 'Fine', ['A', '1', 'A', '2', 'B', ['3', '4']]).end(),
  merged: (response) =>
    response.setHeader('a', 1).appendHeader('b', 2).writeHead(299, { A: 3 }).end(),
  interim(response) {
    response.writeProcessing();
    response.writeEarlyHints({ link: ['</a.css>; rel=preload', '</b.js>'], 'X-Hint': 'y' });
    response.end();
  },
};
const server = http.createServer((request, response) => answers[request.url.slice(1)](response));

serving(server, async (address) => {
  const rest = 'HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';
  for (const name in answers) show(name, await exchange(address, `GET /${name} ${rest}`));
  show('HEAD', await exchange(address, `HEAD /parts ${rest}`));
  show('1.0', await exchange(address, 'GET /parts HTTP/1.0\r\n\r\n'));
  show(
    'kept',
    await exchange(address, `GET /whole HTTP/1.1\r\nHost: a\r\n\r\n\r\nGET /empty ${rest}`),
  );
  for (const expectation of ['100-continue', 'a miracle']) {
    const request = `PUT /whole ${rest.slice(0, -2)}Expect: ${expectation}\r\n\r\n`;
    show(expectation, await exchange(address, request));
  }
});
