const net = require('node:net');
const server = net
  .createServer((peer) => {
    peer.once('data', () => peer.resetAndDestroy());
    server.close();
  })
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1', () => socket.write('x'));
    socket.on('end', () => console.log('end'));
    socket.on('error', (error) => {
      console.log('error ' + error.code);
      setImmediate(() => console.log('immediate'));
    });
    socket.on('close', (hadError) => console.log('close', hadError));
    socket.resume();
  });
