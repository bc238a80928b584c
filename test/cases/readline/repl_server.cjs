const repl = require('node:repl');
const { PassThrough, Writable } = require('node:stream');

const input = new PassThrough();
const output = new Writable({
  write(chunk, _, done) {
    if (chunk.length > 0) console.log(JSON.stringify(`${chunk}`));
    done();
  },
});
const server = repl.start({ input, output, prompt: '' });
server.context.given = { alpha: 1, also: 2 };
server.defineCommand('say', (text) => console.log('said', text));
server.on('exit', () => console.log('exit', typeof own));
const lines = ['var own = given.alpha', '{ a: own }', '_.a + 1', '[1,', '2]', 'throw 5', '_error'];
for (const line of [...lines, '.say hi', '.nope', 'path.sep', 'typeof setTimeout']) {
  server.write(`${line}\n`);
}
server.complete('given.al', (error, result) => console.log(error, result));
console.log(repl.isValidSyntax('{ a: 1, b: 2 }'), repl.isValidSyntax('1 +'));
input.end();
