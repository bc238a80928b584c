// Each kind of object: as it is, with a property, with no prototype, with a tag, and too deep.
const { inspect } = require('node:util');

class Point {
  x = 1;
}
const makers = [
  () => ({ a: 1 }),
  () => new Point(),
  () => [1, [2]],
  () => new (class List extends Array {})(2),
  () => new Map([[{ k: 1 }, 'v']]),
  () => new Set([1, 'a']),
  () => new Map([[1, 2]]).entries(),
  () => new Set([1]).values(),
  () => new WeakSet(),
  () => new Date(0),
  () => new Date(NaN),
  () => /a\/b/giu,
  () => Int16Array.of(1, -1),
  () => Uint8Array.of(255, 0).buffer,
  () => Promise.resolve({ a: 1 }),
  () => new Promise(() => {}),
  () => function named() {},
  () => async function* () {},
  () => class Child extends Point {},
  () => (function* () {})(),
];
for (const make of makers) {
  console.log(make(), Object.assign(make(), { extra: true }));
  console.log(Object.setPrototypeOf(make(), null));
  console.log(Object.defineProperty(make(), Symbol.toStringTag, { value: 'Tag' }));
  console.log(inspect(make(), { depth: -1 }));
}

const rejected = Promise.reject(3);
rejected.catch(() => {});
const detached = new ArrayBuffer(1);
detached.transfer();
console.log(rejected, detached, new DataView(new ArrayBuffer(4), 1), new Intl.Locale('en'));
console.log(Object.create(Object.create(null)), { constructor: Point }, Point.prototype);
