const assert = require('node:assert/strict');
const { createHash, createPrivateKey, X509Certificate } = require('node:crypto');
const { read, run } = require('./support.cjs');

const [ca, server, wild, expired] = ['ca', 'server', 'wild', 'expired'].map(
  (name) => new X509Certificate(read(`${name}.pem`)),
);

run({
  'its fields'() {
    assert.deepEqual(
      [server.subject, server.issuer, server.ca, ca.ca],
      ['CN=server', 'CN=ca', false, true],
    );
    assert.equal(expired.validTo, 'Jan  1 00:00:00 2001 GMT');
    assert.deepEqual(expired.validFromDate, new Date('2000-01-01T00:00:00Z'));
    const digest = createHash('sha256').update(server.raw).digest('hex').toUpperCase();
    assert.equal(server.fingerprint256.replaceAll(':', ''), digest);
    assert.equal(server.toLegacyObject().nistCurve, 'P-256');
  },

  'PEM and DER in, PEM out'() {
    assert.equal(String(new X509Certificate(server.raw)), String(read('server.pem')));
    for (const bad of ['', server.raw.subarray(0, 100)]) {
      assert.throws(() => new X509Certificate(bad), { code: 'ERR_OSSL_PEM_NO_START_LINE' });
    }
  },

  'its checks'() {
    assert.equal(wild.checkHost('a.wild.test'), '*.wild.test');
    assert.equal(wild.checkHost('a.wild.test', { wildcards: false }), undefined);
    assert.throws(() => wild.checkHost('a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
    assert.deepEqual(
      [server.checkIP('127.0.0.1'), server.checkIP('::1')],
      ['127.0.0.1', undefined],
    );
    assert.deepEqual([server.checkIssued(ca), ca.checkIssued(server)], [true, false]);
    assert.deepEqual([server.verify(ca.publicKey), server.verify(wild.publicKey)], [true, false]);
    const key = createPrivateKey(read('server.key'));
    assert.deepEqual([server.checkPrivateKey(key), ca.checkPrivateKey(key)], [true, false]);
  },
});
