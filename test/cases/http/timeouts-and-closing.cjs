const { once } = require('node:events');
const http = require('node:http');
const { exchange, fetchText, serving, show } = require('./loopback.cjs');

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n';
const answer = (request, response) => request.resume().on('end', () => response.end());

async function tryOn(label, options, bytes) {
  const server = http.createServer({ connectionsCheckingInterval: 10, ...options }, answer);
  await serving(server, async (address) => show(label, await exchange(address, bytes)));
}

(async () => {
  await tryOn('silence', { headersTimeout: 20 }, '');
  await tryOn('slow head', { headersTimeout: 20 }, GET);
  await tryOn('slow body', { requestTimeout: 20 }, `${GET}Content-Length: 2\r\n\r\nx`);
  await tryOn('idle', { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 0 }, `${GET}\r\n`);

  const limited = Object.assign(http.createServer(answer), { maxRequestsPerSocket: 1 });
  await serving(limited, async (address) => {
    show('limit', await exchange(address, `${GET}\r\n${GET}Connection: close\r\n\r\n`));
  });

  const server = http.createServer();
  await serving(server, async (address) => {
    const busy = fetchText(address);
    const [, busyResponse] = await once(server, 'request');
    const idle = exchange(address, `${GET}\r\n`);
    const [, response] = await once(server, 'request');
    await once(response.end(), 'close');
    await new Promise(setImmediate);
    server.closeIdleConnections();
    show('idle one is closed', (await idle).split('\r', 1));
    busyResponse.end('still served');
    show('busy one is', await busy);

    const request = http.get({ ...address, timeout: 10 });
    await once(request, 'timeout');
    request.destroy();
    show('client timeout', (await once(request, 'error'))[0].code);
  });
})();
