const { Writable } = require('node:stream');
const stream = new Writable({
  highWaterMark: 1,
  write(chunk, encoding, done) {
    console.log('write ' + chunk);
    done();
  },
  final(done) {
    console.log('final');
    setImmediate(done);
  },
});
for (const event of ['drain', 'finish', 'close']) stream.on(event, () => console.log(event));
stream.write('a', () => console.log('write callback'));
stream.end('b', () => console.log('end callback'));
Promise.resolve().then(() => console.log('promise'));
console.log('main');
