const zlib = require('node:zlib');
const { promisify } = require('node:util');
const show = require('../crypto/show.cjs');

const text = Buffer.from(Array.from({ length: 9000 }, (_, i) => i * i).join());
const dictionary = text.subarray(0, 500);
const PAIRS = [
  ['gzip', 'gunzip'],
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['gzip', 'unzip'],
  ['deflate', 'unzip'],
  ['brotliCompress', 'brotliDecompress'],
  ['zstdCompress', 'zstdDecompress'],
];
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const member = zlib.gzipSync('hello');

show(
  () => zlib.gunzipSync(join(member, [0, 0], member)),
  () => zlib.gunzipSync(join(member, 'junk')),
  () => zlib.gunzipSync(join(member, [0]), { rejectGarbageAfterEnd: true }),
  () => zlib.gunzipSync(member.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH }),
  () => zlib.gunzipSync(member, { info: true }).engine.bytesWritten,
  () => zlib.inflateSync(zlib.deflateSync(text, { dictionary })),
  () => zlib.inflateSync(zlib.deflateSync(text, { dictionary }), { dictionary: text }),
  () => zlib.brotliDecompressSync('xxxxxxxxxx'),
  () => zlib.zstdDecompressSync('xxxxxxxxxx'),
  () => zlib.zstdCompressSync('a', { pledgedSrcSize: 3 }),
  () => zlib.brotliCompressSync('a', { params: { 100: 1 } }),
  () => zlib.gzipSync('a', { level: 10 }),
  () => zlib.gzipSync(1),
  () => [
    zlib.crc32(text),
    zlib.crc32('lo', zlib.crc32('hel')),
    zlib.crc32('', 7),
    zlib.crc32c(text),
  ],
);

(async () => {
  for (const [pack, unpack] of PAIRS) {
    const [packSync, unpackSync] = [zlib[`${pack}Sync`], zlib[`${unpack}Sync`]];
    const packed = await promisify(zlib[pack])(text);
    console.log(pack, unpack, text.equals(await promisify(zlib[unpack])(packed)));
    show(
      () => unpackSync(packSync('')).length,
      () => unpackSync(packSync(dictionary, { dictionary }), { dictionary }).equals(dictionary),
      () => unpackSync(join(packed, packed)).length / text.length,
      () => unpackSync(packed, { maxOutputLength: text.length }).length,
      () => unpackSync(packed, { maxOutputLength: text.length - 1 }),
      () => unpackSync(packed.subarray(0, -1)),
    );
  }
})();
