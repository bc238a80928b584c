const assert = require('node:assert');
const report = require('./report.cjs');

const range = (length) => [...Array(length).keys()];
const strict = require('node:assert/strict');

report(
  () => assert(),
  () => assert(range(1).includes(')') && true),
  () => assert.strict.ok(0),
  () => assert(0, 'formatted %d', 1),
  () => assert(0, new RangeError('own error')),
  () => assert.equal(1, 2, (a, b) => `${a} is not ${b}`),
  () => assert.equal(1),
  () => assert.equal(1, '2'),
  () => assert.notEqual(1, '1'),
  () => strict.equal(1, '1'),
  () => strict.equal(0, -0),
  () => strict.equal('hello world', 'hello wOrld', 'own heading'),
  () => strict.equal({}, {}),
  () => strict.equal(new Error('a'), new Error('b')),
  () => strict.notEqual(1, 1),
  () => strict.notEqual(range, range),
  () => strict.deepEqual({ b: [1, 2], a: 1 }, { a: 2, b: [1, 2, 3] }),
  () => strict.deepEqual(['a', ...range(20), 'b', ...range(9)], ['c', ...range(20), ...range(9)]),
  () => strict.deepEqual(new URL('http://a/'), new URL('http://b/')),
  () => strict.notDeepEqual([1], [1]),
  () => assert.deepEqual([1], [2]),
  () => assert.notDeepEqual([1], ['1']),
  () => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { a: 2 }),
  () => assert.match('abc', /d/),
  () => assert.doesNotMatch('abc', /b/),
  () => assert.match(1, /1/),
  () => assert.fail(),
  () => assert.ifError(new TypeError()),
  () => assert.ifError(null),
);
