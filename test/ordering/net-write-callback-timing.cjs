const net = require('node:net');
const server = net
  .createServer((peer) => {
    peer.resume();
    server.close();
  })
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1', () => {
      setImmediate(() => {
        console.log('immediate');
        socket.end();
      });
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick before'));
      console.log(
        'write returned',
        socket.write('x', () => console.log('write callback')),
      );
      process.nextTick(() => console.log('tick after'));
    });
    socket.resume();
  });
