const crypto = require('node:crypto');

const [form, size, repeats] = process.argv.slice(2);
const data = Buffer.alloc(Number(size), 'some bytes to hash');
const digest = {
  createHash: () => crypto.createHash('sha256').update(data).digest('hex'),
  createHmac: () => crypto.createHmac('sha256', 'key').update(data).digest('hex'),
  hash: () => crypto.hash('sha256', data),
}[form];

let last;
for (let i = 0; i < Number(repeats); i++) {
  data.writeUInt32LE(i);
  last = digest();
}
console.log(last);
