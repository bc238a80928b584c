const { describe, it } = require('node:test');

describe('Math.max', () => {
  it('picks the larger', (t) => t.assert.equal(Math.max(1, 2), 2));
});
