import { loadBuiltin } from 'gyre:boot/loader';
import { notImplemented } from 'gyre:internal/errors';
import { defineLazy, defineLazyExports } from 'gyre:internal/properties';

const MISSING = `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv
    createDiffieHellman createDiffieHellmanGroup createECDH createMac
    createPrivateKey createPublicKey createSecretKey createSign createVerify diffieHellman
    generatePrime generatePrimeSync getCiphers getCipherInfo getCurves getDiffieHellman
    getMacs parsePKCS12 generateKeyPair generateKeyPairSync
    generateKey generateKeySync privateDecrypt privateEncrypt publicDecrypt publicEncrypt
    sign setEngine setFips verify encapsulate decapsulate
    Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH KeyObject
    Sign Verify X509Certificate secureHeapUsed`.split(/\s+/);

/** @type {Record<string, any>} */
const crypto = { getFips: () => 0 };

for (const name of MISSING) {
  crypto[name] = function missing() {
    throw notImplemented(`crypto.${name}`);
  };
}

defineLazyExports(crypto, {
  'gyre:crypto/compare': ['timingSafeEqual'],
  'gyre:crypto/constants': ['constants'],
  'gyre:crypto/derivation': ['hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync'],
  'gyre:crypto/digests': ['getHashes', 'hash'],
  'gyre:crypto/hash': ['createHash', 'createHmac', 'Hash', 'Hmac'],
  'gyre:crypto/random': [
    'randomBytes',
    'randomFill',
    'randomFillSync',
    'randomInt',
    'randomUUID',
    'randomUUIDv7',
  ],
  'gyre:crypto/web': ['getRandomValues', 'subtle'],
  'gyre:tls/x509': ['X509Certificate'],
});
defineLazy(crypto, 'webcrypto', () => loadBuiltin('gyre:crypto/web').crypto);
// Deprecated, but still called by packages.
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  defineLazy(crypto, name, () => crypto.randomBytes, false);
}

export default crypto;
