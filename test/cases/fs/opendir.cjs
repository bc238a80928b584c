const fs = require('node:fs');
const { check } = require('./sandbox.cjs');

const paths = (entries) => entries.map(({ parentPath, name }) => `${parentPath}/${name}`).sort();

(async () => {
  await check('recursive', async () =>
    paths(await Array.fromAsync(await fs.promises.opendir('.', { recursive: true }))),
  );
  for (let i = 0; i < 1500; i++) fs.writeFileSync(`dir/sub/${'long name '.repeat(5)}${i}`, '');
  await check(
    'many',
    async () => new Set(paths(await Array.fromAsync(fs.opendirSync('dir/sub')))).size,
  );

  const dir = fs.opendirSync('dir');
  const reads = [dir.read(), dir.read(), dir.read(), dir.read()];
  await check('busy', () => dir.closeSync());
  const entries = await Promise.all(reads);
  await check('in turn', () => [entries.pop(), paths(entries), dir.readSync(), dir.path]);
  await new Promise((resolve) => dir.close(resolve));
  await check('closed', () => dir.readSync());
  await check('closed twice', () => dir.close());

  const left = fs.opendirSync('dir');
  for await (const _entry of left) break;
  await check('closed by break', () => left.readSync());
  await check('a file', () => fs.promises.opendir('file'));
})();
