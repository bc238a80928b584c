// One turn of the loop, with a callback in each phase that runs a script's code. See it with
// --trace-loop. Ending a socket with nothing left to send is done at once, so libuv keeps that
// callback for its pending phase.
const net = require('node:net');

const server = net.createServer({ allowHalfOpen: true }, (peer) => {
  server.close();
  setTimeout(() => {
    console.log('timers');
    client.end(() => console.log('pending'));
  });
  peer.resume().on('end', () => {
    console.log('poll');
    setImmediate(() => console.log('check'));
    peer.destroy().on('close', () => console.log('close'));
  });
});

let client;
server.listen(0, '127.0.0.1', () => {
  client = net.connect(server.address().port, '127.0.0.1');
});
