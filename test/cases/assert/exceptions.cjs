const assert = require('node:assert');
const report = require('./report.cjs');

const raise = () => {
  throw Object.assign(new TypeError('bad input'), { code: 'E_BAD' });
};

report(
  ...[TypeError, /bad/, { code: 'E_BAD', message: /input$/ }, () => true].map(
    (expected) => () => assert.throws(raise, expected),
  ),
  ...[
    RangeError,
    /good/,
    { code: 'E_OTHER', message: /bad/ },
    new Error('bad input'),
    function check() {},
    {},
    1,
    'bad input',
  ].map((expected) => () => assert.throws(raise, expected)),
  () => assert.throws(() => {}, TypeError, 'own words'),
  () => assert.throws(raise, /good/, 'own words'),
  () => assert.throws('not a function'),
  () => assert.doesNotThrow(raise, TypeError),
  () => assert.doesNotThrow(raise, RangeError),
  () => assert.rejects(async () => raise(), { name: 'TypeError' }),
  () => assert.rejects(Promise.resolve()),
  () => assert.rejects(raise),
  () => assert.rejects(() => 1),
  () => assert.doesNotReject(async () => raise()),
);
