const { types } = require('node:util');

const values = {
  args: Function('return arguments')(),
  asyncGenerator: async function* () {},
  generator: (function* () {})(),
  boxed: Object(1n),
  buffer: new ArrayBuffer(1),
  shared: new SharedArrayBuffer(1),
  view: new DataView(new ArrayBuffer(1)),
  clamped: new Uint8ClampedArray(1),
  error: new RangeError(),
  iterator: new Set().keys(),
  promise: Promise.resolve(),
  weak: new WeakMap(),
  proxy: new Proxy(new Map(), {}),
  orphan: Object.setPrototypeOf(new Date(), null),
  impostor: Object.create(RegExp.prototype, { [Symbol.toStringTag]: { value: 'Uint8Array' } }),
  primitive: 'text',
};
for (const [name, value] of Object.entries(values)) {
  console.log(
    name,
    Object.keys(types)
      .filter((check) => types[check](value))
      .join(),
  );
}
console.log(types === require('node:util/types'), Object.keys(types).length);
