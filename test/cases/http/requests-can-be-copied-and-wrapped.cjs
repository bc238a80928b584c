const http = require('node:http');

const handlers = {
  // A shallow copy shares the stream's state with the request.
  '/copy'(request, response) {
    const copy = Object.assign(Object.create(Object.getPrototypeOf(request)), request);
    const parts = [];
    request.setEncoding('hex');
    request.on('data', (part) => parts.push(part));
    request.on('end', () => response.end(`${parts.join('')} ${copy.readableEnded}`));
    console.log(copy.readableFlowing, request.readableFlowing, copy.readableEncoding);
  },
  '/push'(request, response) {
    const { push } = request;
    request.push = function (part) {
      if (part === null) response.end('pushed');
      return push.call(this, part);
    };
  },
  '/destroy'(request, response) {
    const { destroy } = request;
    request.destroy = function (error) {
      console.log('destroyed');
      return destroy.call(this, error);
    };
    response.end('answered');
  },
};

const server = http.createServer((request, response) => handlers[request.url](request, response));
server.listen(0, '127.0.0.1', async () => {
  for (const path of Object.keys(handlers)) {
    for (const body of [undefined, 'abc']) {
      const { port } = server.address();
      const options = { host: '127.0.0.1', port, path, method: body ? 'POST' : 'GET' };
      const response = await new Promise((resolve) => http.request(options, resolve).end(body));
      console.log(path, (await response.toArray()).join(''));
    }
  }
  server.close();
});
