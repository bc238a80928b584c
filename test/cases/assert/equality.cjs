// For each pair: loosely equal, strictly equal, equal but for classes, and partially equal.
const assert = require('node:assert');

const classless = new assert.Assert({ skipPrototype: true });
const CHECKS = [
  assert.deepEqual,
  assert.deepStrictEqual,
  classless.deepStrictEqual.bind(classless),
  assert.partialDeepStrictEqual,
];
const symbol = Symbol('s');
const sparse = (length, items) => Object.assign(new Array(length), items);
function ring(value) {
  const node = { value };
  node.next = { back: node };
  return node;
}

const pairs = {
  zeros: [[0], [-0]],
  nan: [{ a: NaN }, { a: NaN }],
  coerced: [{ a: 1 }, { a: '1' }],
  extraKey: [{ a: 1, b: 2 }, { a: 1 }],
  undefinedKey: [{ a: undefined }, { b: undefined }],
  symbolKey: [{ [symbol]: 1 }, { [symbol]: 2 }],
  classes: [new (class A {})(), {}],
  arrayLike: [[1], { 0: 1 }],
  subsequence: [
    [1, 2, { a: 1, b: 2 }],
    [1, { b: 2 }],
  ],
  reordered: [
    [1, 2],
    [2, 1],
  ],
  holes: [sparse(1e9, { 5: 1 }), sparse(1e9, { 5: 1 })],
  holeOrUndefined: [sparse(1), [undefined]],
  arrayKey: [Object.assign([1], { a: 1 }), [1]],
  dates: [new Date(0), new Date(1)],
  regexps: [/a/g, /a/i],
  boxes: [Object(1), Object(2)],
  causes: [new Error('a', { cause: 1 }), new Error('a')],
  messages: [new Error('a'), new Error('b')],
  sets: [new Set([{ a: 1 }, 1, [2]]), new Set([[2], 1, { a: 1 }])],
  duplicates: [new Set([{}, [], []]), new Set([{}, {}, []])],
  looseSets: [new Set([1, null]), new Set(['1', undefined])],
  maps: [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
  ],
  subMap: [
    new Map([
      [1, { a: 1, b: 2 }],
      [2, 2],
    ]),
    new Map([[1, { a: 1 }]]),
  ],
  floats: [Float64Array.of(0), Float64Array.of(-0)],
  buffers: [Buffer.of(1), Uint8Array.of(1)],
  bytes: [Uint8Array.of(1, 2, 3).buffer, Uint8Array.of(1, 3).buffer],
  weak: [new WeakSet(), new WeakSet()],
  rings: [ring(1), ring(1)],
  otherRings: [ring(1), ring(2)],
};

function holds(check, pair) {
  try {
    check(...pair);
    return true;
  } catch (error) {
    return error.code === 'ERR_ASSERTION' ? false : error;
  }
}
for (const [name, pair] of Object.entries(pairs))
  console.log(name, ...CHECKS.map((check) => holds(check, pair)));
