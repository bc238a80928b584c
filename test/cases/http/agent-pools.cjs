const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { setImmediate: turn } = require('node:timers/promises');
const { fetchText, serving, show } = require('./loopback.cjs');

const count = (table) => Object.values(table).flat().length;
const tables = (agent) => [agent.sockets, agent.freeSockets, agent.requests].map(count);
const server = http.createServer((request, response) => {
  if (request.url === '/brief') response.setHeader('Keep-Alive', 'timeout=1');
  response.end(`${request.socket.remotePort}`);
});

serving(server, async (address) => {
  for (const scheduling of ['lifo', 'fifo']) {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 2, scheduling });
    const options = { ...address, agent };
    const burst = Array.from({ length: 5 }, () => fetchText(options));
    show('burst', tables(agent));
    show('connections', new Set(await Promise.all(burst)).size);
    await turn();
    show('after it', tables(agent));
    const first = await fetchText(options);
    await turn();
    show(`${scheduling} takes the same again`, first === (await fetchText(options)));
    await fetchText({ ...options, path: '/brief' });
    await turn();
    show('too brief to keep', count(agent.freeSockets));
    agent.destroy();
  }

  class Redirecting extends http.Agent {
    createConnection(options, callback) {
      console.log('connecting for', options.host, options.port);
      const socket = net.connect(address, () => callback(null, socket));
    }
  }
  const agent = new Redirecting({ keepAlive: true });
  const storage = new AsyncLocalStorage();
  for (const name of ['first', 'second']) {
    const request = storage.run(name, () =>
      http.get('http://gyre.invalid/', { agent }, (response) => {
        show('context and reuse', [storage.getStore(), request.reusedSocket]);
        response.resume();
      }),
    );
    await once(request, 'close');
  }
  agent.destroy();

  const createConnection = (_, callback) => callback(new Error('no route'));
  show('failure', (await once(http.get({ createConnection }), 'error'))[0].message);
});
