// Servers and clients for the cases of this folder.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const host = '127.0.0.1';

/** Runs `use` with the address of a server, and closes the server afterwards. */
async function serving(server, use) {
  await once(server.listen(0, host), 'listening');
  await use({ host, port: server.address().port });
  server.closeAllConnections?.();
  await once(server.close(), 'close');
}

/** Sends bytes, and returns all that comes back before the server closes. */
function exchange(address, bytes) {
  return new Promise((resolve) => {
    let reply = '';
    const socket = net.connect(address).setEncoding('latin1');
    socket.on('data', (part) => {
      reply += part;
    });
    socket.on('error', () => {}).on('close', () => resolve(reply.replace(/Date: .*\r\n/g, '')));
    socket.write(bytes, 'latin1');
  });
}

async function fetchText(options, body) {
  const [response] = await once(http.request(options).end(body), 'response');
  return text(response);
}

const show = (label, value) => console.log(label, JSON.stringify(value));

module.exports = { exchange, fetchText, serving, show };
