// Pool jobs of each kind, each checking its result. One context and key serve many at once.

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs/promises');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const data = Buffer.alloc(40000, 'gyre');
const { privateKey, publicKey } = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
const derived = crypto.pbkdf2Sync('a', 'b', 10, 16, 'sha256');
const ignore = () => {};

const roundTrip = (pack, unpack) => async () =>
  assert.deepEqual(
    await promisify(unpack)(await promisify(pack)(data.subarray(0, 99))),
    data.subarray(0, 99),
  );

module.exports = [
  async () => assert((await fs.stat(__filename)).isFile()),
  async () => assert.match(await fs.readFile(__filename, 'utf8'), /^\/\/ Pool/),
  async () => assert.equal((await promisify(crypto.randomBytes)(99)).length, 99),
  async () => assert.deepEqual(await promisify(crypto.pbkdf2)('a', 'b', 10, 16, 'sha256'), derived),
  async () => assert.equal((await crypto.subtle.digest('SHA-256', data)).byteLength, 32),
  async () => {
    const signature = await promisify(crypto.sign)('sha256', data, privateKey);
    assert(await promisify(crypto.verify)('sha256', data, publicKey, signature));
  },
  roundTrip(zlib.gzip, zlib.gunzip),
  roundTrip(zlib.zstdCompress, zlib.zstdDecompress),
  async () => {
    const packed = Readable.from([data, data]).pipe(zlib.createDeflate());
    assert.equal((await buffer(packed.pipe(zlib.createInflate()))).length, 2 * data.length);
  },
  async () => {
    // Closed while a thread has it.
    const stream = zlib.createGzip().on('error', ignore);
    stream.write(data);
    stream.destroy();
    await new Promise(setImmediate);
  },
  async () => {
    const file = await fs.open(__filename);
    const target = new Uint8Array(99);
    const read = file.read(target, 0, 99, 0).catch(ignore);
    target.buffer.transfer();
    await Promise.all([read, file.close()]);
  },
];
