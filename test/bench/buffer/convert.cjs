// Turns bytes into a string, or a string into bytes, again and again.
const [direction, encoding, pattern, size, repeats] = process.argv.slice(2);

const bytes = Buffer.alloc(Number(size), pattern);
const text = direction === 'to bytes' ? bytes.toString(encoding) : undefined;
let total = 0;
let result;
for (let i = 0, count = Number(repeats); i < count; i++) {
  result = text === undefined ? bytes.toString(encoding) : Buffer.from(text, encoding);
  total += result.length;
}
console.log(total, result.at(-1));
