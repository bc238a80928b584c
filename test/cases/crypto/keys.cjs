const crypto = require('node:crypto');
const { isDeepStrictEqual, promisify, types } = require('node:util');
const show = require('./show.cjs');

const { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } = crypto;
const data = Buffer.from('message');
const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 });
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const ed = generateKeyPairSync('ed25519');
const locked = { type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'secret' };

for (const [{ publicKey, privateKey }, own, digest] of [
  [rsa, 'pkcs1', 'sha256'],
  [ec, 'sec1', 'sha384'],
  [ed, 'pkcs8', null],
]) {
  console.log(
    publicKey.asymmetricKeyType,
    privateKey.asymmetricKeyDetails,
    types.isKeyObject(publicKey),
  );
  for (const format of ['pem', 'der', 'jwk']) {
    const forms = format === 'jwk' ? [{}] : [{ type: own }, { type: 'pkcs8' }, locked];
    const survives = (key, create, form) =>
      create({ ...form, format, key: key.export({ ...form, format }) }).equals(key);
    console.log(
      format,
      survives(publicKey, createPublicKey, { type: 'spki' }),
      forms.map((form) => survives(privateKey, createPrivateKey, form)),
    );
  }
  console.log(Object.keys(createPublicKey(privateKey).export({ format: 'jwk' })).sort());
  console.log(
    structuredClone(privateKey).equals(privateKey),
    isDeepStrictEqual(publicKey, ed.publicKey),
  );
  for (const options of [
    {},
    { dsaEncoding: 'ieee-p1363', padding: crypto.constants.RSA_PKCS1_PSS_PADDING },
  ]) {
    const signature = sign(digest, data, { key: privateKey, ...options });
    const key = { key: publicKey, ...options };
    console.log(
      verify(digest, data, key, signature),
      verify(digest, data.subarray(1), key, signature),
      verify(digest, data, key, signature.subarray(1)),
    );
    if (!digest) continue;
    const streamed = crypto
      .createSign(digest)
      .update(data)
      .sign({ key: privateKey, ...options });
    console.log(
      crypto.createVerify(digest).update(data).verify(key, signature),
      verify(digest, data, key, streamed),
    );
  }
}

const oaep = { oaepHash: 'sha256', oaepLabel: data };
const sealed = crypto.publicEncrypt({ key: rsa.publicKey, ...oaep }, data);
const [alice, bob] = [crypto.createECDH('secp256k1'), crypto.createECDH('secp256k1')];
alice.setPrivateKey('0102', 'hex');
bob.generateKeys();
show(
  () => crypto.privateDecrypt({ key: rsa.privateKey, ...oaep }, sealed),
  () => crypto.publicDecrypt(rsa.publicKey, crypto.privateEncrypt(rsa.privateKey, data)),
  () => alice.getPublicKey('hex', 'compressed'),
  () => alice.computeSecret(bob.getPublicKey()).equals(bob.computeSecret(alice.getPublicKey())),
  () => alice.computeSecret(data),
  () => crypto.generateKeySync('aes', { length: 192 }).symmetricKeySize,
  () => crypto.createSecretKey(data).export({ format: 'jwk' }),
  () => sign('sha256', data, rsa.publicKey),
  () => createPrivateKey('not a key'),
  () =>
    createPrivateKey({
      key: ec.privateKey.export({ ...locked, format: 'der' }),
      format: 'der',
      type: 'pkcs8',
    }),
  () => ec.privateKey.export({ format: 'pem', type: 'pkcs1' }),
  () => generateKeyPairSync('ec', { namedCurve: 'nope' }),
);

(async () => {
  const generate = promisify(crypto.generateKeyPair);
  const [a, b] = await Promise.all([generate('x25519'), generate('x25519')]);
  const secret = crypto.diffieHellman({ privateKey: a.privateKey, publicKey: b.publicKey });
  console.log(
    secret.equals(crypto.diffieHellman({ privateKey: b.privateKey, publicKey: a.publicKey })),
  );
  const signature = await promisify(sign)(null, data, ed.privateKey);
  console.log(await promisify(verify)(null, data, ed.publicKey, signature));
})();
