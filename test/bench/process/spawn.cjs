// Runs a small program many times, from a process that holds the given number of megabytes.
const { execFile, execFileSync } = require('node:child_process');
const { promisify } = require('node:util');

const [way, count, megabytes] = process.argv.slice(2);
const held = Array.from({ length: megabytes }, (_, i) =>
  i % 2 ? Buffer.alloc(2 ** 20, 1) : Array.from({ length: 2 ** 17 }).fill(i),
);

const WAYS = {
  sync: () => execFileSync('echo', ['hello']),
  async: async () => (await promisify(execFile)('echo', ['hello'])).stdout,
};

(async () => {
  let received = 0;
  for (let i = 0; i < count; i++) received += (await WAYS[way]()).length;
  console.log(received, held.length);
})();
