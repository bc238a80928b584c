const path = require('node:path/win32');
const { show, sweep, table } = require('../buffer/probe.cjs');

process.cwd = () => '/home/user';
const ROOTS = ['', '\\', 'C:', 'c:\\', 'D:/', '\\\\server\\share\\', '//server/share/'];
table([...ROOTS, 'C:a/../..', '\\\\?\\C:\\a', 'a/../C:b', 'CON:x', 'a\\b.c/'], (text) => [
  path.normalize(text),
  path.toNamespacedPath(text),
  path.isAbsolute(text),
  path.parse(text),
]);
show(
  () => [path.join('//', 'a', 'b'), path.join('//a', 'b'), path.resolve('C:\\a', 'D:\\b', 'c:x')],
  () => [path.relative('C:\\A\\b', 'c:\\a\\C'), path.relative('C:\\a', 'D:\\a')],
);
sweep('all', 1000, ({ pick, list }) => {
  const [a, b] = [0, 1].map(
    () => pick(ROOTS) + list(['/', '\\', 'a', 'B', '..', '.x'], 5).join(''),
  );
  const parts = [path.normalize, path.dirname, path.basename, path.extname].map((part) => part(a));
  return [parts, path.join(a, b), path.resolve(a, b)];
});
