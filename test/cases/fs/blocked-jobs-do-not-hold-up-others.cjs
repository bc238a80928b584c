// Three jobs block on pipes that only later jobs write to, while the script's thread is blocked too.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const folder = fs.mkdtempSync(join(tmpdir(), 'gyre-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const pipes = ['a', 'b', 'c'].map((name) => join(folder, name));
execFileSync('mkfifo', pipes);

const opened = pipes.map((pipe) => fs.promises.open(pipe, 'r'));
const marker = join(folder, 'marker');
fs.mkdir(marker, () => {});
while (!fs.existsSync(marker));
console.log('the fourth job ran');

for (const pipe of pipes.toReversed()) fs.closeSync(fs.openSync(pipe, 'w'));
Promise.all(opened).then(async (files) => {
  for (const file of files) await file.close();
  console.log('opened', files.length);
});
