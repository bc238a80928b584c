const { inspect } = require('node:util');

const colored = (value) => console.log(JSON.stringify(inspect(value, { colors: true })));

console.log(inspect.defaultOptions, inspect.colors.grey, Object.keys(inspect.colors).join());
console.log(inspect([[1]], true, 0), JSON.stringify(inspect(1, false, 2, true)));
colored({ a: 'b', 'c-d': [1n, null, undefined, Symbol('s'), new Date(0), class A {}] });
colored(/^(?<year>\d{2,4})[^a-z\p{L}]+(?:,|\k<year>)*?$/gu);
inspect.styles.number = 'red';
inspect.styles.regexp = 'blue';
colored([1, /a/]);

inspect.defaultOptions = { depth: 0, numericSeparator: true };
console.log({ a: { b: 1 } }, 12345);
try {
  inspect.defaultOptions = null;
} catch (error) {
  console.log(error.code);
}
