// A fresh folder to work in, and a way to try one call in all three of its forms.
const fs = require('node:fs');
const os = require('node:os');

const root = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/gyre-fs-`));
process.umask(0o022);
process.on('exit', () => fs.rmSync(root, { recursive: true }));

function reset() {
  process.chdir(root);
  fs.rmSync('top', { recursive: true, force: true });
  fs.mkdirSync('top/dir/sub', { recursive: true });
  process.chdir('top');
  fs.writeFileSync('file', 'hello world');
  fs.writeFileSync('dir/a.txt', 'a');
  fs.writeFileSync('dir/.hidden', '');
  fs.writeFileSync('dir/sub/b.js', 'b');
  fs.symlinkSync('file', 'to-file');
  fs.symlinkSync('dir', 'to-dir');
  fs.symlinkSync('nothing', 'dangling');
}

function tree(folder = '.') {
  return fs.readdirSync(folder).flatMap((name) => {
    const path = folder === '.' ? name : `${folder}/${name}`;
    const stats = fs.lstatSync(path);
    if (stats.isSymbolicLink()) return [`${path} -> ${fs.readlinkSync(path)}`];
    const line = `${path} ${(stats.mode & 0o777).toString(8)}`;
    if (stats.isDirectory()) return [line, ...tree(path)];
    const time = stats.mtimeMs < 1e12 ? ` at ${stats.mtimeMs}` : '';
    return [`${line} ${show(fs.readFileSync(path, 'latin1'))}${time}`];
  });
}

function show(value) {
  if (value instanceof Error) {
    const { code, errno, syscall, path, dest } = value;
    const details = errno === undefined ? '' : ` ${show([errno, syscall, path, dest])}`;
    return `${value.name} ${code}: ${value.message}${details}`;
  }
  if (Buffer.isBuffer(value)) return `bytes ${value.toString('hex')}`;
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (value instanceof fs.Dirent) {
    return `${show(value.name)} in ${show(value.parentPath)}${value.isDirectory() ? '/' : ''}`;
  }
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

const FORMS = {
  blocking: (name, args) => fs[`${name}Sync`](...args),
  callback: (name, args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)));
    }),
  promise: (name, args) =>
    name === 'glob' ? Array.fromAsync(fs.promises.glob(...args)) : fs.promises[name](...args),
};

async function outcome(run) {
  try {
    return show(await run());
  } catch (error) {
    return show(error);
  }
}

const print = (text) => console.log(text.replaceAll(root, ''));

// Prints the result of each call and what it did to the files, once if the forms agree.
async function tryAll(calls, { forms = Object.keys(FORMS), tidy = (value) => value } = {}) {
  for (const [name, ...args] of calls) {
    const results = new Set();
    for (const form of forms) {
      reset();
      const before = tree();
      const result = await outcome(async () => tidy(await FORMS[form](name, args)));
      const after = tree();
      const lost = before.filter((line) => !after.includes(line)).map((line) => `- ${line}`);
      const gained = after.filter((line) => !before.includes(line)).map((line) => `+ ${line}`);
      results.add([result, ...lost, ...gained].join('\n    '));
    }
    const shown = JSON.stringify(args).slice(1, -1);
    print([`${name}(${shown})`, ...results].join('\n  '));
  }
}

async function check(label, run) {
  print(`${label}: ${await outcome(run)}`);
}

reset();
module.exports = { check, reset, tryAll };
