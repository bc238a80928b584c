const zlib = require('node:zlib');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');

const text = Buffer.from(Array.from({ length: 2000 }, (_, i) => i * i).join());
const call = (stream, method, ...args) => new Promise((done) => stream[method](...args, done));
const byteByByte = (bytes) => Readable.from(Array.from(bytes, (byte) => Buffer.of(byte)));

(async () => {
  for (const [pack, unpack] of [
    ['Gzip', 'Unzip'],
    ['DeflateRaw', 'InflateRaw'],
    ['BrotliCompress', 'BrotliDecompress'],
    ['ZstdCompress', 'ZstdDecompress'],
  ]) {
    const small = { chunkSize: 64, highWaterMark: 100 };
    const packed = await buffer(Readable.from([text, text]).pipe(zlib[`create${pack}`](small)));
    const unpacker = zlib[`create${unpack}`](small).end(packed);
    console.log(
      pack,
      (await buffer(unpacker)).equals(Buffer.concat([text, text])),
      unpacker.bytesWritten === packed.length,
    );
    await buffer(zlib[`create${unpack}`]().end(packed.subarray(0, 99))).catch(({ code }) =>
      console.log(code),
    );

    // A message at a time, as WebSocket compression goes.
    const [sender, receiver] = [zlib[`create${pack}`](), zlib[`create${unpack}`]()];
    for (const message of ['one', 'two']) {
      sender.write(message);
      await call(sender, 'flush');
      receiver.write(sender.read());
      await call(receiver, 'flush');
      console.log(`${receiver.read()}`);
      if (pack !== 'DeflateRaw') continue;
      sender.reset();
      receiver.reset();
    }
  }

  const members = Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b')]);
  console.log(`${await buffer(byteByByte(members).pipe(zlib.createUnzip()))}`);

  const tuned = zlib.createDeflate({ level: 9 });
  const output = buffer(tuned);
  tuned.write(text);
  await call(tuned, 'params', 0, zlib.constants.Z_DEFAULT_STRATEGY);
  tuned.end('stored as it is');
  console.log((await output).includes('stored as it is'), zlib.inflateSync(await output).length);

  const unread = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(1e7)));
  await once(unread, 'readable');
  for (let i = 0; i < 20; i++) await new Promise((done) => zlib.gzip('', done));
  console.log('held back', unread.readableLength < 2e5);

  const closed = zlib.createGzip();
  closed.write(text);
  await call(closed, 'close');
  console.log(closed.destroyed, closed._handle);
})();
