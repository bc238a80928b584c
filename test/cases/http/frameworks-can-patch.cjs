const http = require('node:http');
const { PassThrough } = require('node:stream');
const { inherits } = require('node:util');
const { exchange, serving, show } = require('./loopback.cjs');

function OldResponse(request) {
  http.ServerResponse.call(this, request);
  this.sendDate = false;
}
inherits(OldResponse, http.ServerResponse);

function OldServer(...args) {
  http.Server.call(this, ...args);
}
inherits(OldServer, http.Server);

class Request extends http.IncomingMessage {}
const grafted = {
  __proto__: Request.prototype,
  agent() {
    return this.headers['user-agent'];
  },
};

const options = { IncomingMessage: Request, ServerResponse: OldResponse };
const server = new OldServer(options, (request, response) => {
  show('classes', [request instanceof Request, response instanceof OldResponse]);
  Object.setPrototypeOf(request, grafted);
  const { writeHead, end } = response;
  response.writeHead = function withAgent(...args) {
    return writeHead.apply(this.setHeader('X-Agent', request.agent()), args);
  };
  response.end = function shouting(body) {
    if (!this._header) this._implicitHeader();
    show('head', [this.headersSent, this._header, this.getRawHeaderNames()]);
    return end.call(this, body.toUpperCase());
  };
  response.end('quiet');
});

serving(server, async (address) => {
  show('reply', await exchange(address, 'GET / HTTP/1.0\r\nUser-Agent: tern\r\n\r\n'));

  const request = Object.assign(new http.IncomingMessage(), {
    httpVersionMajor: 1,
    httpVersionMinor: 1,
  });
  show('bare request', [request.headers, request.rawHeaders, request.trailers]);
  const response = new OldResponse(request);
  const sink = new PassThrough();
  response.write('before ');
  response.assignSocket(sink);
  response.end('after', () => show('without a server', String(sink.read(sink.readableLength))));
});
