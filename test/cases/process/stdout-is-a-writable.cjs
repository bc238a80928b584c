const { Readable } = require('node:stream');

const { stdout } = process;
console.log(stdout.fd, stdout.isTTY, stdout.writable, stdout === process.stdout);
console.log(stdout.write('text\n'), stdout.write(new Uint8Array([97, 10])));
stdout.write('68690a', 'hex', (error) => console.log('written', error));
process.nextTick(() => console.log('tick'));

const { write } = stdout;
stdout.write = (text) => write.call(stdout, text.toUpperCase());
console.log('the console goes through write');
stdout.write = write;

stdout.cork();
stdout.write('corked\n');
console.log('corked too', stdout.writableLength);
stdout.uncork();

Readable.from(['piped\n'])
  .on('end', () => setImmediate(() => console.log('still open', stdout.writableEnded)))
  .pipe(stdout);
