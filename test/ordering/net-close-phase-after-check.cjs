const net = require('node:net');
const server = net
  .createServer((peer) => peer.end('x'))
  .listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.on('close', (hadError) => {
      console.log('close', hadError);
      server.close();
    });
    socket.once('data', () => {
      socket.destroy();
      setTimeout(() => console.log('timer'), 1);
      setImmediate(() => {
        console.log('immediate');
        setImmediate(() => console.log('next immediate'));
      });
      process.nextTick(() => console.log('tick'));
      spin(5);
    });
  });

function spin(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until);
}
