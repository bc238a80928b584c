const { inspect } = require('node:util');

const originals = Object.getOwnPropertyDescriptors(Object);
let calls = 0;
for (const name of ['keys', 'hasOwn', 'is', 'getPrototypeOf', 'getOwnPropertyDescriptor']) {
  Object[name] = (...args) => {
    calls++;
    return originals[name].value(...args);
  };
}
const text = inspect({ a: [1, -0], b: new Map([[1, class A {}]]) });
Object.defineProperties(Object, originals);
console.log(text, calls);
