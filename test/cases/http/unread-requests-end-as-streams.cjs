// A request that nobody reads still ends and closes, however late in that a script first looks.
const http = require('node:http');
const { finished } = require('node:stream');
const { exchange, serving, show } = require('./loopback.cjs');

const REQUEST = 'GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n';
const stateOf = (request) => [
  request.complete,
  request.readable,
  request.readableEnded,
  request.destroyed,
  request.closed,
  request.aborted,
];

function listen(log, name, emitter, events) {
  for (const event of events) emitter.on(event, () => log.push(`${name} ${event}`));
}

const scenes = {
  'from the start'(log, request, response) {
    listen(log, 'request', request, ['resume', 'end', 'close']);
    listen(log, 'response', response, ['prefinish', 'finish', 'close']);
  },
  'from finish'(log, request, response) {
    response.on('finish', () => listen(log, 'request', request, ['end', 'close']));
  },
  'from close'(log, request, response) {
    response.on('close', () => listen(log, 'request', request, ['end', 'close']));
  },
  'listener put first'(log, request) {
    request.prependListener('close', () => log.push('request close'));
  },
  'through emit'(log, request, response) {
    for (const message of [request, response]) {
      message.emit = function emit(event, ...args) {
        if (event !== 'readable') log.push(`${this.constructor.name} ${event}`);
        return Object.getPrototypeOf(this).emit.call(this, event, ...args);
      };
    }
  },
  'through an heir'(log, request) {
    Object.create(request)
      .on('end', () => log.push(request.readableEnded))
      .resume();
  },
  'after it all'(log, request) {
    setImmediate(() => {
      log.push(stateOf(request));
      finished(request, (error) => log.push(`finished ${error}`));
    });
  },
};

(async () => {
  for (const [name, scene] of Object.entries(scenes)) {
    const log = [];
    const server = http.createServer((request, response) => {
      scene(log, request, response);
      response.end('x');
    });
    await serving(server, (address) => exchange(address, REQUEST));
    show(name, log);
  }
})();
