// Backpressure, half-close, timeouts, resets and `onread`.
const { event, pair } = require('./helpers.cjs');

async function slowReader() {
  const [client, peer] = await pair({ pauseOnConnect: true });
  const block = Buffer.alloc(1 << 20, 'abc');
  let sent = 0;
  // Until the kernel takes no more.
  for (; client.writableLength === 0; sent += block.length) {
    client.write(block);
    await new Promise(setImmediate);
  }
  console.log('read while paused', peer.bytesRead, client.writableNeedDrain);
  await event(peer, 'readable');
  await new Promise((resolve) => setTimeout(resolve, 20));
  console.log('buffered little', peer.readableLength <= 2 * peer.readableHighWaterMark);
  client.end();
  const all = Buffer.concat(await peer.toArray());
  console.log('intact', all.equals(Buffer.concat(Array(sent / block.length).fill(block))));
  console.log('counted', client.bytesWritten === sent, peer.bytesRead === sent);
}

async function halfOpen() {
  const [client, peer] = await pair({ allowHalfOpen: true });
  client.cork();
  client.write('é');
  client.write('é', 'latin1');
  client.write('ff00', 'hex');
  client.end(new Uint8Array([1]));
  const got = [];
  await event(
    peer.on('data', (chunk) => got.push(chunk)),
    'end',
  );
  console.log(Buffer.concat(got), peer.readyState, client.readyState);
  peer.end('late');
  console.log(await client.setEncoding('utf8').toArray());
}

async function writeAfterTheOtherEnd() {
  const [client, peer] = await pair();
  peer.end();
  await event(client, 'finish');
  client.on('error', () => {});
  const error = await new Promise((resolve) => client.write('x', resolve));
  console.log(error.code, error.message);
}

async function idleThenReset() {
  const [client, peer] = await pair({ noDelay: true, keepAlive: true });
  await new Promise((resolve) => client.setKeepAlive(true, 5000).setTimeout(5, resolve));
  console.log('timed out', client.timeout, client.readyState, client.remotePort === peer.localPort);
  client.resetAndDestroy();
  const error = await event(peer, 'error');
  console.log(error.message, await event(peer, 'close'), client.remoteAddress, client.address());
}

async function ownBuffer() {
  const pieces = [];
  const callback = (size, buffer) => {
    pieces.push(buffer.toString('latin1', 0, size));
    setImmediate(() => client.resume());
    return false;
  };
  const [client, peer] = await pair({}, { onread: { buffer: Buffer.alloc(4), callback } });
  peer.end('0123456789');
  await event(client, 'close');
  console.log(pieces, client.bytesRead);
}

(async () => {
  for (const step of [slowReader, halfOpen, writeAfterTheOtherEnd, idleThenReset, ownBuffer])
    await step();
})();
