const { inspect } = require('node:util');

const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));

console.log(
  range(6),
  range(7),
  range(102, (i) => i * i),
);
console.log(range(26, (i) => 'x'.repeat(i % 7)));
console.log(range(20, (i) => (i % 3 ? '中文' : '😀e\u0301')));
console.log([...range(8), 'a long entry that would leave the columns mostly empty']);
console.log(new BigInt64Array(30), Object.assign(range(8), { key: 1 }));
console.log(Object.assign(new Array(9), { 2: 'a', 3: undefined }), new Array(2 ** 32 - 1));
for (let length = 62; length <= 66; length++) console.log({ k: 'x'.repeat(length) });

const tree = { z: [1, { y: { x: { w: new Map([['key', range(8)]]) } } }], a: 'text '.repeat(8) };
for (const compact of [true, false, 1, 3]) {
  for (const breakLength of [30, Infinity])
    console.log(inspect(tree, { compact, breakLength, depth: null }));
}
console.log(tree, inspect(tree, { sorted: true, depth: 0 }));
console.log(inspect(new Set('bca'), { sorted: (a, b) => b.localeCompare(a) }));
console.log(inspect([range(3), new Set(range(3)), new ArrayBuffer(3)], { maxArrayLength: 2 }));
console.log(JSON.stringify(inspect(range(30), { colors: true })));
