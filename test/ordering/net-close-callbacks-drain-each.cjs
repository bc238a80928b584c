const net = require('node:net');
const server = net
  .createServer((peer) => peer.on('error', () => {}).resume())
  .listen(0, '127.0.0.1', () => {
    let connected = 0;
    const sockets = ['a', 'b', 'c'].map((name) => {
      const socket = net.connect(server.address().port, '127.0.0.1', () => {
        if (++connected < 3) return;
        setImmediate(() => {
          sockets.forEach((each) => each.destroy());
          server.close();
        });
      });
      return socket.on('close', () => {
        console.log('close ' + name);
        process.nextTick(() => console.log('tick ' + name));
      });
    });
  });
