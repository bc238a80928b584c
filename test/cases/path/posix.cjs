const path = require('node:path');
const { show, sweep, table } = require('../buffer/probe.cjs');

process.cwd = () => '/home/user';
table(['', '/', '//a', 'a/', './', '/../a//b.c/', '../a/../..', '.x', 'a/..x.'], (text) => [
  path.normalize(text),
  path.resolve(text),
  path.dirname(text),
  path.parse(text),
]);
show(
  () => [path.join(), path.join('a', '', '../b/'), path.resolve(1, '/a', 'b')],
  () => [path.relative('/a/bc', '/a/b'), path.relative('/', 'x'), path.relative('/a', '/')],
  () => ['.js', 'a.js', 'x'].map((suffix) => path.basename('/b/a.js/', suffix)),
  () => [path.format({ root: '/', name: 'a', ext: 'b' }), path.format({ dir: 'd', base: 'b' })],
  () => [path === require('node:path/posix'), path.win32.posix === path, path.sep, path.delimiter],
  () => path.join('a', 1),
  () => path.resolve('a', null),
  () => path.format(null),
);
sweep('all', 1000, ({ list }) => {
  const [a, b] = [0, 1].map(() => list(['/', '/', 'a', 'bc', '.', '..', '.x'], 6).join(''));
  const parts = [path.normalize, path.dirname, path.basename, path.extname].map((part) => part(a));
  return [parts, path.join(a, b), path.resolve(a, b), path.relative(a, b)];
});
