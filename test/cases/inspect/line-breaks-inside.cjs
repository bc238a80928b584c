// A line break anywhere inside an object, however it got there, keeps that object off one line.
const { inspect } = require('node:util');

console.log({ a: [Symbol('one\ntwo')] });
console.log({ a: [{ [inspect.custom]: () => 'one\ntwo' }] });
console.log({ a: [Object.defineProperty(() => {}, 'name', { value: 'one\ntwo' })] });
console.log({ a: [1, 2, 3, 4, 5, 6, 7] });
console.log({ a: ['one\ntwo'], 'b\nc': 1, [Symbol('d\ne')]: 2 });
console.log(inspect({ a: [1] }, { stylize: (text, style) => (style === 'number' ? '\n' : text) }));
