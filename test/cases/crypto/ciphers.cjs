const { createCipheriv, createDecipheriv, getCipherInfo } = require('node:crypto');
const show = require('./show.cjs');

const bytes = (length) => Buffer.alloc(length, 'key');
const TEXT = 'sixteen bytes ✓ and more';

for (const name of ['aes-128-cbc', 'aes-192-ecb', 'aes-256-ctr', 'des-ede3-cbc', 'chacha20']) {
  const { keyLength, ivLength } = getCipherInfo(name);
  const secrets = [name, bytes(keyLength), ivLength ? bytes(ivLength) : null];
  const cipher = createCipheriv(...secrets);
  const sealed = cipher.update(TEXT, 'utf8', 'base64') + cipher.final('base64');
  const decipher = createDecipheriv(...secrets);
  console.log(sealed, decipher.update(sealed, 'base64', 'utf8') + decipher.final('utf8'));
}

for (const name of ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305']) {
  for (const plain of [Buffer.from(TEXT), Buffer.alloc(0)]) {
    const secrets = [name, bytes(32), bytes(12), { authTagLength: 12 }];
    const sizes = { plaintextLength: plain.length };
    const cipher = createCipheriv(...secrets).setAAD(bytes(5), sizes);
    const sealed = Buffer.concat([cipher.update(plain), cipher.final()]);
    const tag = cipher.getAuthTag();
    const open = (claimed, header) => {
      const decipher = createDecipheriv(...secrets)
        .setAuthTag(claimed)
        .setAAD(header, sizes);
      try {
        return Buffer.concat([decipher.update(sealed), decipher.final()]).toString();
      } catch {
        return 'refused';
      }
    };
    console.log(
      name,
      tag.toString('hex'),
      open(tag, bytes(5)),
      open(bytes(12), bytes(5)),
      open(tag, bytes(4)),
    );
  }
}

const gcm = ['aes-128-gcm', bytes(16), bytes(12)];
const cbc = ['aes-128-cbc', bytes(16), bytes(16)];
show(
  () => createCipheriv('nope', 'a', 'b'),
  () => createCipheriv('aes-128-cbc', bytes(15), bytes(16)),
  () => createCipheriv('aes-128-cbc', bytes(16), null),
  () => createCipheriv('aes-128-ccm', bytes(16), bytes(12)),
  () => createCipheriv(...gcm).getAuthTag(),
  () => createDecipheriv(...gcm).setAuthTag(bytes(4)),
  () => createDecipheriv(...gcm).final(),
  () => createDecipheriv(...cbc).final(),
  () =>
    createCipheriv(...cbc)
      .setAutoPadding(false)
      .final(),
  () => createCipheriv('aes128-wrap', bytes(16), bytes(8)).update(bytes(16)),
);
createCipheriv(...cbc)
  .end(TEXT)
  .pipe(createDecipheriv(...cbc))
  .toArray()
  .then((parts) => console.log(`${Buffer.concat(parts)}`));
