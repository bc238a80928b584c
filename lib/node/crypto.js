import { loadBuiltin } from 'gyre:boot/loader';
import { missingFunctions } from 'gyre:internal/errors';
import { defineLazy, defineLazyExports } from 'gyre:internal/properties';

const MISSING = `argon2 argon2Sync checkPrime checkPrimeSync createDiffieHellman
  createDiffieHellmanGroup createMac generatePrime generatePrimeSync getDiffieHellman getMacs
  parsePKCS12 setEngine setFips encapsulate decapsulate Certificate DiffieHellman
  DiffieHellmanGroup secureHeapUsed`.split(/\s+/);

/** @type {Record<string, any>} */
const crypto = { getFips: () => 0, ...missingFunctions('crypto', MISSING) };

defineLazyExports(crypto, {
  'gyre:crypto/cipher': ['Cipheriv', 'createCipheriv', 'createDecipheriv', 'Decipheriv'],
  'gyre:crypto/cipher_info': ['getCipherInfo', 'getCiphers'],
  'gyre:crypto/compare': ['timingSafeEqual'],
  'gyre:crypto/constants': ['constants'],
  'gyre:crypto/derivation': ['hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync'],
  'gyre:crypto/digests': ['getHashes', 'hash'],
  'gyre:crypto/hash': ['createHash', 'createHmac', 'Hash', 'Hmac'],
  'gyre:crypto/key_exchange': ['createECDH', 'diffieHellman', 'ECDH', 'getCurves'],
  'gyre:crypto/key_generation': [
    'generateKey',
    'generateKeyPair',
    'generateKeyPairSync',
    'generateKeySync',
  ],
  'gyre:crypto/keys': ['createPrivateKey', 'createPublicKey', 'createSecretKey', 'KeyObject'],
  'gyre:crypto/random': [
    'randomBytes',
    'randomFill',
    'randomFillSync',
    'randomInt',
    'randomUUID',
    'randomUUIDv7',
  ],
  'gyre:crypto/rsa': ['privateDecrypt', 'privateEncrypt', 'publicDecrypt', 'publicEncrypt'],
  'gyre:crypto/signatures': ['createSign', 'createVerify', 'Sign', 'sign', 'Verify', 'verify'],
  'gyre:crypto/web': ['getRandomValues', 'subtle'],
  'gyre:tls/x509': ['X509Certificate'],
});
defineLazy(crypto, 'webcrypto', () => loadBuiltin('gyre:crypto/web').crypto);
// Deprecated, but still called by packages.
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  defineLazy(crypto, name, () => crypto.randomBytes, false);
}

export default crypto;
