const { Assert, AssertionError, strict } = require('node:assert');
const report = require('./report.cjs');

Error.stackTraceLimit = 0;
const error = new AssertionError({
  actual: { a: [1] },
  expected: 'line\n'.repeat(12),
  operator: 'is',
  message: 'm',
});
console.log(error, `${error}`, error instanceof Error, strict.strict === strict);

const long = 'x'.repeat(600);
for (const diff of ['simple', 'full']) {
  try {
    new Assert({ diff, strict: false }).equal(long, 'y');
  } catch (failure) {
    console.log(failure.diff, failure.message.length, failure.actual === long);
  }
}

report(
  () => new Assert().equal(1, '1'),
  () => new Assert({ strict: false }).equal(1, '1'),
  () => new Assert({ diff: 'brief' }),
  () => Assert(),
  () => new AssertionError(),
);
