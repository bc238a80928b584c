const fs = require('node:fs');
const os = require('node:os');

for (const name of ['fsync', 'fsyncSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    console.log(name);
    return real(...args);
  };
}
const folder = fs.mkdtempSync(`${os.tmpdir()}/flush-`);
const file = `${folder}/file`;
fs.writeFileSync(file, 'a', { flush: true });
fs.appendFileSync(file, 'b');
fs.appendFile(file, 'c', { flush: true }, (error) => {
  console.log(error, fs.readFileSync(file, 'utf8'));
  fs.rmSync(folder, { recursive: true });
});
