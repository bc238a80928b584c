// Cycles, accessors, proxies, custom inspectors, and the options that reveal them.
const { inspect } = require('node:util');

Error.stackTraceLimit = 0;
const ring = { list: [], map: new Map() };
ring.list.push(ring, ring.list);
ring.map.set(ring, ring.map);
const shared = {};
console.log(ring, inspect(ring, { compact: true }), [shared, shared]);

const accessors = {
  get one() {
    return 1;
  },
  get both() {
    return { a: 1 };
  },
  set both(_) {},
  set only(_) {},
  get fails() {
    throw new Error('no');
  },
};
for (const getters of [false, true, 'get', 'set']) console.log(inspect(accessors, { getters }));
console.log(Object.defineProperty([1, 2], 0, { get: () => console.log('never called') }));

class Account {
  #balance = 5;
  get balance() {
    return this.#balance;
  }
  method() {}
}
const key = {};
const hidden = [new Account(), [1], Uint8Array.of(1), new WeakMap([[key, 1]])];
console.log(inspect(hidden, { showHidden: true, getters: true }));

const traps = new Proxy({}, { get: (_, name) => console.log('trap', name) });
const { proxy: revoked, revoke } = Proxy.revocable({}, {});
revoke();
console.log(new Proxy({ a: 1 }, traps), new Proxy(new Proxy([1], {}), {}), revoked);
console.log(inspect(new Proxy({ a: 1 }, { has() {} }), { showProxy: true }));

const custom = (method) => ({ [inspect.custom]: method });
console.log({
  text: custom(() => 'a\nb'),
  object: custom(() => ({ a: 1 })),
  none: custom(() => {}),
});
console.log([
  [
    custom(
      (depth, { stylize, own }, again) =>
        `${depth} ${stylize('s', 'number')} ${own} ${again === inspect}`,
    ),
  ],
]);
console.log(
  inspect(
    custom((_, options) => options.own),
    { own: 'passed on' },
  ),
);
console.log(
  inspect(
    custom(() => 'unused'),
    { customInspect: false },
  ),
);

let deep = [];
for (let i = 0; i < 1e5; i++) deep = [deep];
console.log(inspect(deep, { depth: null }).includes('Inspection interrupted prematurely'));
