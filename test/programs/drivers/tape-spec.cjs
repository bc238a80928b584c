const test = require('tape');

test('tides', (t) => {
  t.plan(3);
  t.deepEqual({ high: [1, 2] }, { high: [1, 2] });
  t.throws(() => JSON.parse('{'), SyntaxError);
  setTimeout(() => t.pass('turns later'), 1);
});

test('moorings', async (t) => {
  t.equal(await Promise.resolve('fast'), 'fast');
  t.test('nested', (inner) => {
    inner.skip('no berth');
    inner.end();
  });
});
