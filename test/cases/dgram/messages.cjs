const dgram = require('node:dgram');
const { once } = require('node:events');
const { BlockList } = require('node:net');
const { HOST, event } = require('../net/helpers.cjs');

const call = (socket, method, ...args) =>
  new Promise((resolve) => socket[method](...args, (...result) => resolve(result)));

(async () => {
  const receiver = dgram.createSocket({ type: 'udp4', recvBufferSize: 100_000 });
  await call(receiver, 'bind', 0, HOST);
  const { port } = receiver.address();
  const hide = ([error]) => error.message.replace(port, 'PORT');
  const sender = dgram.createSocket('udp4');
  async function exchange(...args) {
    const [[data, from], sent] = await Promise.all([
      once(receiver, 'message'),
      call(sender, 'send', ...args),
    ]);
    console.log(data.subarray(0, 8), { ...from, port: from.port === sender.address().port }, sent);
  }

  await exchange('é', port);
  await exchange(['a', Buffer.from('b'), new Uint16Array([99])], port, HOST);
  await exchange([], port, HOST);
  await exchange(new DataView(new Uint8Array([1, 2, 3, 4]).buffer, 1), 1, 2, port, HOST);
  await exchange(Buffer.alloc(60_000, 7), port, 'localhost');
  console.log(hide(await call(sender, 'send', Buffer.alloc(70_000), port, HOST)));
  console.log(hide(await call(sender, 'send', 'x', port, '::1')));
  await call(sender, 'connect', port);
  console.log(sender.remoteAddress().port === port);
  await exchange('connected');
  await exchange('connected', 3, 4);
  sender.close();

  const rival = dgram.createSocket('udp4').bind(port, HOST, () => console.log('never'));
  console.log(hide([await event(rival, 'error')]));
  await call(rival, 'bind', 0, HOST);
  await rival[Symbol.asyncDispose]();

  const sendBlockList = new BlockList();
  sendBlockList.addAddress('127.0.0.2');
  const hasty = dgram.createSocket({ type: 'udp4', sendBlockList });
  hasty.send('blocked', port, '127.0.0.2', (error) => console.log(error.code));
  hasty.send('before the close', port, HOST, () => hasty.close());
  console.log(`${await event(receiver, 'message')}`);
  receiver.close();
  await event(dgram.createSocket({ type: 'udp4', signal: AbortSignal.abort() }), 'close');
  console.log('aborted');
})();
