const net = require('node:net');
const server = net
  .createServer((peer) => {
    peer.end('payload');
    server.close();
  })
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.on('end', () => console.log('end'));
    socket.on('close', () => console.log('close'));
    socket.once('readable', () =>
      setTimeout(() => {
        console.log('read ' + socket.read());
        socket.resume();
      }, 20),
    );
  });
