const { websocketMask, websocketUnmask } = require('node:http');

const key = Buffer.from([1, 2, 4, 8]);
const source = Uint8Array.from({ length: 21 }, (_, i) => i * 16);
const output = Buffer.alloc(24);
console.log(websocketMask(source, key, output, 2, 19), output.toString('hex'));
console.log(websocketUnmask(output.subarray(2, 21), key), output.toString('hex'));
websocketMask(output, key, output, 3, 21);
console.log(output.toString('hex'));

for (const args of [
  ['text', key, output],
  [source, [1, 2, 3, 4], output],
  [source, key.subarray(1), output],
  [source, Buffer.alloc(5), output, 0, 1],
  [source, key],
  [source, key, output, 4, 21],
  [source, key, output, 25, 0],
  [source, key, output, -1],
  [source, key, output, 0, 22],
  [source, key, output, 0.5],
  [new DataView(source.buffer), key, new Uint16Array(12), 3, 21],
]) {
  try {
    console.log(websocketMask(...args));
  } catch (error) {
    console.log(error.code, error.message);
  }
}
