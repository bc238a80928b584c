const http = require('node:http');
const { exchange, serving, show } = require('./loopback.cjs');

const head = (lines) => `GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${lines}`;
const requests = {
  control: head('A: b\x01\x7f\xff01\r\n\r\n'),
  'bare LF': head('A: b\nC: d\n\n'),
  endless: head(`A: ${'b'.repeat(40_000)}`),
};

(async () => {
  for (const httpValidation of ['strict', 'relaxed', 'insecure']) {
    const server = http.createServer({ httpValidation }, ({ rawHeaders }, response) => {
      show('  heard', encodeURI(rawHeaders.slice(4)));
      response.end();
    });
    await serving(server, async (address) => {
      for (const [name, bytes] of Object.entries(requests)) {
        console.log(httpValidation, name, (await exchange(address, bytes)).slice(9, 12));
      }
    });
  }
})();
