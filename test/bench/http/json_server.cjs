// A JSON server for `tools/bench --wrk`, in each of the usual styles. It prints its port.
const http = require('node:http');

const TYPE = 'application/json';
const replyTo = ({ method, url }) => JSON.stringify({ method, url });

const HANDLERS = {
  writeHead(request, response) {
    response.writeHead(200, { 'Content-Type': TYPE });
    response.end(replyTo(request));
  },
  length(request, response) {
    const body = replyTo(request);
    response.writeHead(200, { 'Content-Type': TYPE, 'Content-Length': Buffer.byteLength(body) });
    response.end(body);
  },
  setHeader(request, response) {
    response.setHeader('Content-Type', TYPE);
    response.end(replyTo(request));
  },
  buffer(request, response) {
    response.setHeader('Content-Type', TYPE);
    response.end(Buffer.from(replyTo(request)));
  },
  headers(request, response) {
    response.setHeader('Content-Type', TYPE);
    response.end(JSON.stringify({ language: request.headers['accept-language'] }));
  },
  echo(request, response) {
    const parts = [];
    request.on('data', (part) => parts.push(part));
    request.on('end', () => {
      response.setHeader('Content-Type', TYPE);
      response.end(JSON.stringify({ got: JSON.parse(Buffer.concat(parts).toString()) }));
    });
  },
};

const server = http.createServer(HANDLERS[process.argv[2]]);
server.listen(0, '127.0.0.1', () => process.stdout.write(`${server.address().port}\n`));
