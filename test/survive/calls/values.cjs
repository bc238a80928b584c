// Generated values, by name. Each is made afresh, and is given the call's `trap` to spring.

const DEPTH = 20000;
const LONG = 'a'.repeat(70000);

function nested(wrap) {
  let value = {};
  for (let i = 0; i < DEPTH; i++) value = wrap(value);
  return value;
}

function detached(wrap) {
  const memory = new ArrayBuffer(128);
  const value = wrap(memory);
  memory.transfer();
  return value;
}

function revoked(target) {
  const { proxy, revoke } = Proxy.revocable(target, {});
  revoke();
  return proxy;
}

function outOfBounds(View) {
  const memory = new ArrayBuffer(128, { maxByteLength: 128 });
  const view = new View(memory, 64, 64);
  memory.resize(8);
  return view;
}

function cycle(value, key) {
  value[key] = value;
  return value;
}

function refuse() {
  throw new Error('refused');
}

const withGetter = (object, key, get) =>
  Object.defineProperty(object, key, { get, enumerable: true, configurable: true });

const coercing = (trap, value) => ({ [Symbol.toPrimitive]: () => trap.spring(value) });

const constants = (values) =>
  Object.fromEntries(values.map((value) => [JSON.stringify(value) ?? 'undefined', () => value]));

/** Likely to get past a function's checks. */
const PLAUSIBLE = {
  ...constants([undefined, true, 0, 'a', 'utf8', 'hex', 'data']),
  buffer: (trap) => trap.bytes(Buffer.alloc(96, 'a')),
  memory: (trap) => trap.bytes(Buffer.alloc(96, 'a')).buffer,
  options: (trap) => trap.watch({}),
  list: (trap) => [trap.bytes(Buffer.from('a')), trap.bytes(Buffer.alloc(96, 'a'))],
  callback: (trap) => () => trap.spring(),
};

const BAD = {
  ...constants([null, false, '', 'a\0b', '\ud800', 'é\udc00€', '%', '__proto__', 'ucs2', 0.5]),
  ...constants([-(2 ** 31), 2 ** 31, 2 ** 32, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e300]),
  NaN: () => Number.NaN,
  Infinity: () => Number.POSITIVE_INFINITY,
  '-Infinity': () => Number.NEGATIVE_INFINITY,
  '-0': () => -0,
  'huge bigint': () => 2n ** 64n,
  symbol: () => Symbol('a'),
  'long text': () => LONG,
  'long wide text': () => LONG.replace('a', '€'),
  'bare object': () => Object.create(null),
  'frozen object': () => Object.freeze({}),
  'boxed text': () => Object('a'),
  error: () => new Error('a'),
  'invalid date': () => new Date(Number.NaN),
  map: () => new Map([['a', {}]]),
  promise: () => Promise.resolve(),
  thenable: (trap) => withGetter({}, 'then', () => trap.spring()),
  class: () => class {},
  'throwing function': () => refuse,
  'throwing coercion': () => ({ [Symbol.toPrimitive]: refuse }),
  'trapped number': (trap) => coercing(trap, 0),
  'trapped text': (trap) => coercing(trap, 'a'),
  'throwing getter': () => withGetter({}, 'a', refuse),
  'trapped getter': (trap) => withGetter({}, 'a', () => trap.spring('a')),
  'throwing proxy': () => new Proxy({}, new Proxy({}, { get: () => refuse })),
  'revoked proxy': () => revoked({}),
  'revoked function': () => revoked(() => {}),
  'revoked prototype': () => Object.create(revoked({})),
  'array proxy': (trap) => trap.watch(['a', 'a']),
  'empty array': () => [],
  'sparse array': () => new Array(1000),
  'trapped array': (trap) => withGetter([trap.bytes(Buffer.alloc(96)), 0], 1, () => trap.spring()),
  'array-like': () => ({ length: 2, 0: 'a' }),
  'negative length': () => ({ length: -1 }),
  'cyclic object': () => cycle({}, 'a'),
  'cyclic array': () => cycle([], 0),
  'deep object': () => nested((a) => ({ a })),
  'deep array': () => nested((a) => [a]),
  'deep proxy': () => nested((a) => new Proxy(a, {})),
  'empty buffer': () => Buffer.alloc(0),
  'long buffer': (trap) => trap.bytes(Buffer.from(LONG)),
  'small array': () => new Uint8Array(3),
  doubles: (trap) => new Float64Array(trap.bytes(Buffer.alloc(96)).buffer),
  'data view': (trap) => new DataView(trap.bytes(Buffer.alloc(96)).buffer, 1),
  'shared memory': () => new SharedArrayBuffer(96, { maxByteLength: 128 }),
  'shared array': () => new Int32Array(new SharedArrayBuffer(96)),
  'wasm memory': () => new WebAssembly.Memory({ initial: 1, maximum: 1 }).buffer,
  'detached memory': () => detached((memory) => memory),
  'detached buffer': () => detached((memory) => Buffer.from(memory)),
  'detached view': () => detached((memory) => new DataView(memory)),
  'array out of bounds': () => outOfBounds(Uint8Array),
  'view out of bounds': () => outOfBounds(DataView),
  'false buffer': () => Object.create(Buffer.prototype, { length: { value: 96 } }),
  'buffer without prototype': () => Object.setPrototypeOf(Buffer.alloc(96), null),
};

/** Could name a descriptor, a process, a port or a path from the root. */
const ONLY_FOR_INERT = {
  ...constants([1, 2, 7, 64, 97, 65536, -1, 2 ** 31 - 1, 2 ** 32 - 1, '1']),
  bigint: () => 1n,
  regexp: () => /a/g,
};

module.exports = { PLAUSIBLE, BAD, ONLY_FOR_INERT, coercing, refuse, withGetter };
