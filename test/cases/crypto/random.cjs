const crypto = require('node:crypto');
const show = require('./show.cjs');

const many = (make) => new Set(Array.from({ length: 2000 }, make));
const uuids = many(() => globalThis.crypto.randomUUID());
const filled = crypto.randomFillSync(new BigUint64Array(4), 1, 2);
show(
  () => [uuids.size, many(() => crypto.randomBytes(16).toString('hex')).size],
  () =>
    [...uuids].every((id) =>
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id),
    ),
  () => crypto.randomUUIDv7()[14],
  () => [...many(() => crypto.randomInt(-2, 3))].sort((a, b) => a - b),
  () => Array.from(filled, Boolean),
  () => crypto.getRandomValues(new BigInt64Array(2)).every(Boolean),
  () => crypto.getRandomValues(new Float32Array(1)),
  () => crypto.getRandomValues(new Uint8Array(65537)),
  () => crypto.randomBytes(-1),
  () => crypto.randomFillSync(Buffer.alloc(2), 1, 2),
  () => crypto.randomInt(1, 1),
  () => crypto.randomInt(2 ** 48),
);
crypto.randomFill(new BigUint64Array(3), 1, (error, array) =>
  console.log(error, Array.from(array, Boolean)),
);
