const { inspect } = require('node:util');

const strings = ["it's", `"it's"`, '`"it\'s"`', '\0\t\n\v\x7f\x85\\', '\ud800 \udc00 😀', ''];
for (const value of [...strings, -0, 1e21, NaN, -5n, Symbol('a b'), undefined, null, true]) {
  console.log(inspect(value), JSON.stringify(inspect(value, { colors: true })));
}
console.log(
  inspect([1234567.1234567, -1000, 123n ** 5n, 1e21, -0.00012], { numericSeparator: true }),
);
console.log(inspect('abcdef', { maxStringLength: 5 }), inspect('abcdef', { maxStringLength: 0 }));
console.log({ text: 'a line of some length\n'.repeat(4), short: 'a\nb' });
console.log({ plain_1: 1, 'a-b': 2, $: 3, 7: 4, '': 5, ['__proto__']: 6, [Symbol('s\n')]: 7 });
console.log([Object(-0), Object('ab'), Object(false), Object(1n), Object(Symbol('s'))]);
console.log(Object.assign(Object('ab'), { extra: 1 }), new (class Big extends Number {})(3));
