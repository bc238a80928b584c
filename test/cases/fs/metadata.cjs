const fs = require('node:fs');
const { promisify } = require('node:util');
const { check, tryAll } = require('./sandbox.cjs');

const summary = (stats) =>
  stats && [typeof stats.ino, stats.mode, stats.isSymbolicLink(), stats.size];

(async () => {
  await tryAll(
    [
      ['stat', 'to-file'],
      ['stat', 'file', { bigint: true }],
      ['stat', 'dangling'],
      ['stat', 'file/inner', { throwIfNoEntry: false }],
      ['lstat', 'dangling'],
      ['statfs', 'missing'],
      ['access', 'file', fs.constants.R_OK],
      ['access', 'file', fs.constants.X_OK],
      ['access', 'file', 'r'],
      ['chmod', 'to-file', '640'],
      ['chmod', 'file', -1],
      ['chown', 'file', -1, -1],
      ['chown', 'file', -2, 0],
      ['lchown', 'missing', -1, -1],
      ['utimes', 'file', '1', new Date(2500)],
      ['utimes', 'file', 1, new Date(-1500)],
      ['utimes', 'file', 1, {}],
      ['lutimes', 'to-file', 1, 1],
    ],
    { tidy: summary },
  );

  fs.utimesSync('file', 1.25, 2 ** 31 + 0.5);
  const [small, big] = [fs.statSync('file'), fs.statSync('file', { bigint: true })];
  await check('times', () => [
    small.atime.toJSON(),
    small.mtimeMs,
    big.mtimeNs,
    big.mtime.toJSON(),
  ]);
  await check('keys', () => [Object.keys(fs.statSync('file')), Object.keys(fs.statfsSync('.'))]);
  await check('class', () => [
    small instanceof fs.Stats,
    big.isFile(),
    Number(big.ino) === small.ino,
  ]);
  await check('together', async () => {
    const all = await Promise.all(
      ['file', 'dir/a.txt', 'dir/.hidden'].map((path) => fs.promises.stat(path)),
    );
    return all.map(({ size }) => size);
  });
  await check('exists', async () => [
    fs.existsSync('dangling'),
    fs.existsSync('a\0'),
    await promisify(fs.exists)('to-dir'),
  ]);
})();
