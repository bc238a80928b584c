const http = require('node:http');

const response = () => new http.ServerResponse({ httpVersionMajor: 1, httpVersionMinor: 1 });
const EVIL = 'a\r\nInjected: 1';
const attempts = [
  () => response().setHeader('A', EVIL),
  () => response().setHeader(EVIL, 'b'),
  () => response().setHeader('A', ['b', EVIL]),
  () => response().setHeader('A', 'b').appendHeader('A', EVIL),
  () => response().setHeader('A', '\u010a'),
  () => response().setHeader('A'),
  () => response().setHeaders(new Map([['A', EVIL]])),
  () => response().writeHead(200, EVIL),
  () => response().writeHead(200, { A: EVIL }),
  () => response().writeHead(200, [['A', EVIL]]),
  () => response().writeHead(200, ['A']),
  () => response().writeHead(1000),
  () => response().writeHead(200).setHeader('A', 'b'),
  () => response().writeHead(204, { Trailer: 'A' }),
  () => response().addTrailers({ A: EVIL }),
  () => response().writeEarlyHints({ link: '</a>', A: EVIL }),
  () => response().write(1),
  () =>
    Object.assign(response(), { strictContentLength: true })
      .setHeader('Content-Length', 1)
      .end('ab'),
  () => http.request({ path: `/${EVIL}` }),
  () => http.request({ method: EVIL }),
  () => http.request({ host: EVIL }),
  () => http.request({ headers: { A: EVIL } }),
  () => http.request({ protocol: 'https:' }),
  () => http.request({ agent: true }),
  () => http.createServer({ headersTimeout: 2, requestTimeout: 1 }),
];
for (const attempt of attempts) {
  try {
    attempt();
    console.log('allowed', String(attempt));
  } catch (error) {
    console.log(error.name, error.code, JSON.stringify(error.message));
  }
}
console.log(http.METHODS.length, http.STATUS_CODES[431], http.maxHeaderSize);
