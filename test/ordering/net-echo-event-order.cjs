const net = require('node:net');
const events = { client: [], server: [] };
function record(side, socket) {
  for (const event of ['connect', 'ready', 'data', 'end', 'finish', 'close'])
    socket.on(event, () => events[side].push(event));
}
const server = net
  .createServer((peer) => {
    record('server', peer);
    peer.once('data', (chunk) => peer.write(chunk));
    server.close();
  })
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1');
    record('client', socket);
    socket.write('x');
    socket.once('data', () => socket.end());
  });
process.on('exit', () => {
  console.log('client: ' + events.client.join(' '));
  console.log('server: ' + events.server.join(' '));
});
