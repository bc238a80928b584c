const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');

if (process.argv[2]) {
  try {
    fs.writeFileSync(process.argv[2], Buffer.alloc(1 << 16));
  } catch (error) {
    console.log(error.code);
  }
} else {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/size-limit-`);
  const command = [process.execPath, __filename, `${folder}/big`];
  console.log(String(execFileSync('/bin/sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', ...command])));
  fs.rmSync(folder, { recursive: true });
}
