const { show, table } = require('./probe.cjs');

const bytes = Buffer.from('80ff017f40c0fe0203', 'hex');
const names = Object.keys(Buffer.prototype).sort();
table(
  names.filter((name) => name.startsWith('read')),
  (name) => (/nt[LB]E$/.test(name) ? [1, 3, 5, 6].map((n) => bytes[name](0, n)) : bytes[name](1)),
);
for (const value of [100, -100.5, 2 ** 31, -(2 ** 39)]) {
  table(
    names.filter((name) => /^write(?!.*Uint)./.test(name)),
    (name) => {
      const target = Buffer.alloc(9);
      const end = target[name](name.includes('Big') ? BigInt(Math.trunc(value)) : value, 1, 5);
      return `${target.toString('hex')} ${end}`;
    },
  );
}
table([9, -1, 1.5, '1', NaN], (offset) => bytes.readUInt8(offset));
table([0, 7, 1.5, undefined], (width) => bytes.readIntLE(0, width));
show(
  () => Buffer.alloc(4).readDoubleLE(),
  () => Buffer.alloc(8).writeBigInt64LE(2n ** 63n),
  () => Buffer.alloc(8).writeBigInt64LE(1),
);
