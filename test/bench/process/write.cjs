// Writes many short lines through process.stdout.
const [way, count] = process.argv.slice(2);
const { stdout } = process;
const bytes = Buffer.from('a line of bytes\n');
const ignore = () => {};

const WAYS = {
  text: (i) => stdout.write(`line ${i}\n`),
  bytes: () => stdout.write(bytes),
  callback: (i) => stdout.write(`line ${i}\n`, ignore),
};

for (let i = 0; i < count; i++) WAYS[way](i);
