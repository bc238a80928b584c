const { Console } = require('node:console');

const callbacks = new Set();
const stream = new (require('node:stream').PassThrough)();
stream.write = (_text, callback) => callbacks.add(callback);
const own = new Console(stream);
for (let line = 0; line < 100; line++) own.log(line);
console.log(callbacks.size);
