// An echo server needs no thread for each client. The loop asks the kernel which sockets are ready,
// so a client that connects first and says nothing holds up nobody.
const net = require('node:net');

const server = net.createServer((connection) => connection.pipe(connection));

function join(name, onJoined) {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    console.log(`${name} connected`);
    onJoined(client);
  });
  client.on('data', (echo) => console.log(`${name} hears: ${echo}`));
}

server.listen(0, '127.0.0.1', () =>
  join('slow', (slow) =>
    join('quick', (quick) => {
      quick.end('second to come').on('close', () => slow.end('first to come'));
      server.unref();
    }),
  ),
);
