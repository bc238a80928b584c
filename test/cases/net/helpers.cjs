const { once } = require('node:events');
const net = require('node:net');

const HOST = '127.0.0.1';

async function listening(server) {
  await once(server.listen(0, HOST), 'listening');
  return { port: server.address().port, host: HOST };
}

// Both ends of a new connection.
async function pair(serverOptions = {}, clientOptions = {}) {
  const server = net.createServer(serverOptions);
  const client = net.connect({ ...(await listening(server)), ...clientOptions });
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, peer];
}

// Unlike `once`, it takes no notice of errors.
const event = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

module.exports = { HOST, attempt, event, listening, pair };
