import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';

const through = (chunks, pair) => buffer(ReadableStream.from(chunks).pipeThrough(pair));
const failure = (promise) =>
  promise.then(
    () => 'no error',
    (error) => `${error.name} ${error.code}`,
  );

const data = Buffer.alloc(300_000, 'some text ');
for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
  const packed = await through(
    [data, new ArrayBuffer(2), new DataView(new ArrayBuffer(1))],
    new CompressionStream(format),
  );
  const unpack = (...chunks) => through(chunks, new DecompressionStream(format));
  const unpacked = await unpack(packed.subarray(0, 5), packed.subarray(5));
  console.log(format, unpacked.length, data.equals(unpacked.subarray(0, -3)));
  console.log(
    await failure(unpack(packed.subarray(0, -2))),
    await failure(unpack(packed, Buffer.from('junk'))),
  );
}
console.log(await failure(through([gzipSync('a').fill(0, 0, 2)], new DecompressionStream('gzip'))));
for (const chunk of [1, null, new SharedArrayBuffer(1)])
  console.log(await failure(through([chunk], new CompressionStream('gzip'))));
console.log(
  await failure((async () => new CompressionStream('zip'))()),
  new CompressionStream('gzip'),
);

const cut = new DecompressionStream('gzip').writable.getWriter();
await cut.write(gzipSync('abc').subarray(0, 14));
console.log(await failure(cut.close()));
