// A JSON server and its clients in one process. `raw` clients cost little, so that the time is the
// server's; `client` ones are http.get with an agent.
const { readFileSync } = require('node:fs');

const [protocol, kind, count, size = 0] = process.argv.slice(2);
const CONNECTIONS = 32;
const isSecure = protocol === 'https';
const web = require(`node:${protocol}`);
const identity = isSecure ? { key: readFileSync('key.pem'), cert: readFileSync('cert.pem') } : {};
const padding = 'x'.repeat(Number(size));
let left = Number(count);
let served = 0;

const server = web.createServer(identity, (request, response) => {
  served++;
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ path: request.url, host: request.headers.host, padding }));
});

function askRaw(target, done) {
  const socket = require(isSecure ? 'node:tls' : 'node:net').connect(target);
  const ask = () => {
    if (left-- > 0) socket.write('GET /tide HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\n\r\n');
    else socket.end(done);
  };
  socket.on('data', (data) => data.at(-1) === 0x7d && ask());
  ask();
}

const agent = new web.Agent({ keepAlive: true });

function askWithClient(target, done) {
  if (left-- <= 0) return done();
  web.get({ ...target, agent }, (response) => {
    response.resume().on('end', () => askWithClient(target, done));
  });
}

server.listen(0, '127.0.0.1', async () => {
  const target = { host: '127.0.0.1', port: server.address().port, ca: identity.cert };
  const ask = kind === 'raw' ? askRaw : askWithClient;
  const clients = Array.from(
    { length: CONNECTIONS },
    () => new Promise((done) => ask(target, done)),
  );
  await Promise.all(clients);
  console.log(`served ${served}`);
  process.exit();
});
