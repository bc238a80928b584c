const fs = require('node:fs');
const { check } = require('./sandbox.cjs');

const { promises } = fs;
const countOpen = () => fs.readdirSync('/proc/self/fd').length;

const round = () =>
  Promise.allSettled([
    promises.readFile('dir'),
    promises.readFile('file', { buffer: new Uint8Array(1) }),
    promises.writeFile('/dev/full', 'x'),
    promises.writeFile('new', ['text', 1]),
    promises.readdir('.', { recursive: true }),
    promises
      .cp('dir', 'copy', { recursive: true })
      .then(() => promises.rm('copy', { recursive: true })),
    promises.opendir('.', { recursive: true }).then((dir) => Array.fromAsync(dir)),
    new Promise((resolve) => fs.createReadStream('file').destroy().on('close', resolve)),
    new Promise((resolve) => fs.createWriteStream('/dev/full').end('x').on('error', resolve)),
  ]);

(async () => {
  await round();
  const before = countOpen();
  for (let i = 0; i < 5; i++) await round();
  await check('descriptors gained', () => countOpen() - before);
})();
