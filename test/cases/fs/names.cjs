const fs = require('node:fs');
const { pathToFileURL } = require('node:url');
const { check, tryAll } = require('./sandbox.cjs');

(async () => {
  await tryAll([
    ['rename', 'file', '文件 2'],
    ['rename', 'missing', 'new'],
    ['rename', 'file', {}],
    ['link', 'file', 'new'],
    ['link', 'file', 'dir'],
    ['symlink', 'anywhere', 'new', 'dir'],
    ['symlink', 'anywhere', 'new', 'other'],
    ['unlink', 'to-dir'],
    ['unlink', 'dir'],
    ['readlink', 'to-file', 'buffer'],
    ['readlink', 'file'],
    ['realpath', 'to-dir/sub/../a.txt'],
    ['realpath', 'missing/inner'],
    ['realpath', 'dangling'],
    ['mkdir', 'new', '700'],
    ['mkdir', 'new/inner'],
    ['mkdir', 'dir/x/y/', { recursive: true, mode: 0o750 }],
    ['mkdir', 'to-dir', { recursive: true }],
    ['mkdir', 'file', { recursive: true }],
    ['mkdir', 'file/x/y', { recursive: true }],
    ['mkdir', '', { recursive: true }],
    ['rmdir', 'dir'],
    ['rmdir', 'dir', { recursive: true }],
    ['rm', 'dir'],
    ['rm', 'dir', { recursive: true }],
    ['rm', 'to-dir', { recursive: true }],
    ['rm', 'dangling'],
    ['rm', 'missing'],
    ['rm', 'missing', { force: true }],
    ['rm', 'dir', { maxRetries: -1 }],
    ['readdir', '.', { recursive: true }],
    ['readdir', './dir/', { recursive: true, withFileTypes: true }],
    ['readdir', Buffer.from('dir'), { encoding: 'buffer', withFileTypes: true }],
    ['readdir', 'file'],
  ]);

  await check('URL', () => fs.readFileSync(pathToFileURL('file'), 'utf8'));
  await check('other URL', () => fs.readFileSync(new URL('http://localhost/file')));
  const odd = Buffer.from('dir/sub/\xff', 'latin1');
  fs.writeFileSync(odd, '');
  await check('not UTF-8', () => [fs.readdirSync('dir/sub'), fs.readdirSync('dir/sub', 'hex')]);
  await check('native realpath', () => fs.realpathSync.native('to-dir/sub/..'));
  await check('mkdtemp', async () => /^t-\w{6}$/.test(await fs.promises.mkdtemp('t-')));
  await check('disposable', () => {
    const folder = fs.mkdtempDisposableSync('t-');
    process.chdir('dir');
    folder.remove();
    process.chdir('..');
    return fs.existsSync(folder.path);
  });
})();
