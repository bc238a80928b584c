// Many small tests in one file.
const { equal } = require('node:assert');
const { test } = require('node:test');

for (let i = 0; i < Number(process.argv[2] ?? 10); i++) test(`test ${i}`, () => equal(i, i));
