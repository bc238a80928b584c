const fs = require('node:fs');
const { check, reset, tryAll } = require('./sandbox.cjs');

const recursive = true;

(async () => {
  await tryAll([
    ['cp', 'file', 'new/inner'],
    ['cp', 'file', 'dir/a.txt'],
    ['cp', 'file', 'dir/a.txt', { force: false }],
    ['cp', 'file', 'dir/a.txt', { force: false, errorOnExist: true }],
    ['cp', 'dir', 'new', { recursive }],
    ['cp', 'dir/sub', 'dir', { recursive }],
    ['cp', 'dir', 'new', { recursive, filter: (from) => !from.endsWith('sub') }],
    ['cp', 'dir', 'new', { recursive, filter: async (from) => !from.endsWith('.txt') }],
    ['cp', 'to-file', 'new'],
    ['cp', 'to-file', 'new', { verbatimSymlinks: true }],
    ['cp', 'to-dir', 'new', { recursive, dereference: true }],
    ['cp', 'to-file', 'dir/a.txt'],
    ['cp', 'missing', 'new'],
    ['cp', 'file', 'new', { dereference: true, verbatimSymlinks: true }],
  ]);
  // Node's blocking form has other words for these.
  await tryAll(
    [
      ['cp', 'file', 'file'],
      ['cp', 'dir', 'new'],
      ['cp', 'dir', 'file', { recursive }],
      ['cp', 'file', 'dir'],
      ['cp', 'dir', 'dir/sub/new', { recursive }],
    ],
    { forms: ['callback', 'promise'] },
  );

  reset();
  fs.utimesSync('dir/a.txt', 1, 2.5);
  fs.chmodSync('dir/a.txt', 0o400);
  fs.writeFileSync(Buffer.from('dir/sub/\xff', 'latin1'), '');
  fs.cpSync('dir', 'né', { recursive, preserveTimestamps: true });
  const { mode, mtimeMs } = fs.statSync('né/a.txt');
  await check('kept', () => [mode, mtimeMs, fs.readdirSync('né/sub', 'hex')]);
})();
