const http = require('node:http');
const { serving } = require('./loopback.cjs');

const EVENTS = 'socket continue finish response data end aborted abort error close'.split(' ');

/** Resolves at `close`. */
function watch(log, name, emitter) {
  for (const event of EVENTS) {
    emitter.on(event, (value) => log.push(`${name} ${event} ${value?.code ?? ''}`.trim()));
  }
  return new Promise((resolve) => emitter.on('close', resolve));
}

const scenes = {
  plain: { serve: (response) => response.end('x') },
  'no agent': { options: { agent: false }, serve: (response) => response.end('x') },
  continued: {
    options: { headers: { Expect: '100-continue' } },
    serve: (response) => response.end(),
  },
  'hung up': { serve: (response) => response.destroy() },
  'cut short': { serve: (response) => response.write('x', () => response.destroy()) },
  abandoned: { serve: (response) => response.write('x'), onResponse: (request) => request.abort() },
};

(async () => {
  for (const [name, { options, serve, onResponse }] of Object.entries(scenes)) {
    const [serverLog, clientLog, ends] = [[], [], []];
    const server = http.createServer((request, response) => {
      ends.push(watch(serverLog, 'request', request), watch(serverLog, 'response', response));
      request.on('end', () => serve(response));
    });
    await serving(server, async (address) => {
      const request = http.request({ ...address, ...options }, (response) => {
        ends.push(watch(clientLog, 'response', response));
        onResponse?.(request);
      });
      await watch(clientLog, 'request', request.end());
      await Promise.all(ends);
    });
    console.log(`${name}\n  server: ${serverLog.join(', ')}\n  client: ${clientLog.join(', ')}`);
  }
})();
