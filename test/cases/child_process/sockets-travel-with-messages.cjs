const { fork } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { promisify } = require('node:util');

async function parent(serialization) {
  const child = fork(__filename, ['child'], { serialization });
  const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  const udp = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await Promise.all([once(server, 'listening'), once(udp, 'listening')]);
  const client = net.connect(server.address().port, '127.0.0.1');
  const [connection] = await once(server, 'connection');

  // Behind a message that is too long to go out at once.
  child.send('x'.repeat(1 << 20));
  child.send('connection', connection);
  child.send('server', server);
  child.send('udp', udp);
  child.send('report');
  console.log(serialization, (await once(child, 'message'))[0]);
  console.log('counted', await promisify(server.getConnections).call(server));
  client.end('echo');
  console.log(String(await once(client, 'data')));
  udp.close();
  await once(server.close(), 'close');
  try {
    child.send('other', {});
  } catch (error) {
    console.log(error.code);
  }
  child.disconnect();
  console.log(await once(child, 'exit'));
}

if (process.argv[2] === 'child') {
  const seen = [];
  process.on('message', (message, handle) => {
    if (message === 'report') return process.send(seen);
    const kinds = [net.Socket, net.Server, dgram.Socket];
    seen.push([message.slice(0, 10), kinds.findIndex((Kind) => handle instanceof Kind)]);
    if (handle instanceof net.Socket) handle.pipe(handle);
    else handle?.close();
  });
} else {
  parent('json').then(() => parent('advanced'));
}
