const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const show = require('./show.cjs');

const { createHash, createHmac, hash } = crypto;
for (const name of ['md5', 'SHA1', 'RSA-SHA256', 'sha512-256', 'sha3-224', 'blake2s256']) {
  const start = createHash(name).update('é').update('00ff', 'hex');
  console.log(
    start
      .copy()
      .update(new Uint16Array([1]))
      .digest('base64'),
    start.digest('base64url'),
  );
  console.log(hash(name, 'x'.repeat(1e5)), createHmac(name, '').update('a').digest('hex'));
}
const spent = createHash('md5');
const kept = spent.digest();
const hmac = createHmac('sha1', crypto.createSecretKey('6b', 'hex'));
show(
  () => hash('md5', new DataView(new ArrayBuffer(3)), 'buffer'),
  () => kept,
  () => {
    const secret = ['hunter', 2].join('');
    createHash('md5').update(secret).digest();
    return Buffer.from(Buffer.from('pooled').buffer).toString('latin1').includes(secret);
  },
  () => createHash('shake128', { outputLength: 70 }).digest('base64'),
  () => [hmac.digest('hex'), hmac.digest('hex')],
  () => spent.digest(),
  () => createHash('nope'),
  () => createHmac('nope', 'key'),
  () => createHash('md5', { outputLength: 3 }),
  () => createHash('md5').update(1),
  () => createHash('md5').update('abc', 'hex'),
  () => crypto.getHashes().includes('sha256'),
  () => [crypto.timingSafeEqual(kept, kept), crypto.timingSafeEqual(kept, Buffer.alloc(16))],
  () => crypto.timingSafeEqual(kept, Buffer.alloc(1)),
  () => crypto.pbkdf2Sync('a', 'b', 10, 8, 'sha256'),
  () => crypto.pbkdf2Sync('a', 'b', 0, 8, 'sha256'),
  () => crypto.scryptSync('a', '', 8, { N: 16 }),
  () => crypto.scryptSync('a', 'b', 8, { N: 2 ** 20 }),
  () => Buffer.from(crypto.hkdfSync('sha256', '', '', '', 8)),
  () => crypto.hkdfSync('md5', 'a', 'b', 'c', 9999),
);

(async () => {
  const streamed = Readable.from(['a', 'b']).pipe(createHash('md5')).setEncoding('hex');
  console.log(await streamed.toArray());
  console.log(Buffer.from(await globalThis.crypto.subtle.digest({ name: 'sha-256' }, kept)));
  await crypto.subtle.digest('md5', kept).catch((error) => console.log(error.name));
})();
