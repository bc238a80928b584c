const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');

const COUNT = `let size = 0;
  process.stdin.on("data", (data) => size += data.length)
    .on("end", () => console.log(process.stdin.constructor.name, process.stdin.fd, size));`;
const run = (code, options) =>
  console.log(`${spawnSync(process.execPath, ['-e', code], options).stdout}`.trim());

run(COUNT, { input: Buffer.alloc(3_000_000) });
run(COUNT, { stdio: ['ignore'] });
run(COUNT.replace('size))', 'size > 0))'), { stdio: [fs.openSync(__filename)] });
run('(async () => { for await (const data of process.stdin) console.log(data) })()', {
  input: 'a',
});

// In each of these the input stays open, and must not keep the child alive.
(async () => {
  for (const code of [
    'process.stdin',
    'process.stdin.resume().pause()',
    'process.stdin.resume().unref()',
    'process.stdin.once("data", () => setImmediate(() => process.stdin.pause()))',
    'process.stdin.once("data", () => process.stdin.destroy())',
  ]) {
    const child = spawn(process.execPath, ['-e', code]);
    child.stdin.on('error', () => {}).write('a');
    console.log(await new Promise((resolve) => child.on('close', resolve)));
  }
})();
