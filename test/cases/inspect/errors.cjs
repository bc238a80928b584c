const { inspect } = require('node:util');

Error.stackTraceLimit = 0;
const frames = (names) => [...names].map((name) => `\n    at ${name} (lib.js:1:1)`).join('');
const withFrames = (error, names) => Object.assign(error, { stack: error.stack + frames(names) });

console.log(new Error('bare'), new TypeError(), [new Error('two\nlines')]);
console.log({ nested: [withFrames(Object.assign(new Error('coded'), { code: 'E' }), 'ab')] });
console.log(
  new (class HttpError extends Error {})('a'),
  new (class Odd extends RangeError {})('b'),
);
console.log(Object.assign(new Error('m'), { name: 'Renamed' }));
console.log(
  Object.assign(new Error('m'), { stack: '' }),
  Object.assign(new Error('m'), { stack: 42 }),
);
console.log(Object.setPrototypeOf(withFrames(new TypeError('orphan'), 'a'), null));
console.log(new AggregateError([new Error('a'), 1], 'all'), new SuppressedError(1, 2, 'both'));
console.log(
  withFrames(new Error('outer', { cause: withFrames(new Error('inner'), 'xbcdef') }), 'abcdef'),
);
console.log(withFrames(new Error('recursion'), `a${'bc'.repeat(6)}d`));

const cyclic = new Error('self');
cyclic.cause = cyclic;
console.log(cyclic, new Error('m', { cause: undefined }));

for (const key of ['name', 'message', 'stack', 'cause']) {
  const get = () => {
    throw new Error('unreadable');
  };
  console.log(Object.defineProperty(new Error('m'), key, { get, enumerable: true }));
}

const stack = 'Error: m\n    at f (/app/node_modules/@scope/name/index.js:1:1)';
console.log(JSON.stringify(inspect(Object.assign(new Error('m'), { stack }), { colors: true })));
