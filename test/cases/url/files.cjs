const { fileURLToPath, fileURLToPathBuffer, pathToFileURL } = require('node:url');
const { show, table } = require('../buffer/probe.cjs');

process.cwd = () => '/home/user';
const windows = { windows: true };
table(['a/', '/', '/a b/é#?%\\\t~[|] ', '../..', 1], (path) => pathToFileURL(path).href);
table(
  ['C:\\a b\\', '\\\\host\\share\\a', '\\\\?\\C:\\a', '\\\\host'],
  (path) => pathToFileURL(path, windows).href,
);
const URLS = [
  'file:///c:/%C3%A9%20',
  'file://localhost/a?b',
  'file://host/a',
  'file:///a%2Fb',
  'http://a',
  1,
];
table(URLS, fileURLToPath);
table(URLS, (url) => fileURLToPath(url, windows));
show(
  () => fileURLToPath(new URL('file:///a')),
  () => fileURLToPathBuffer('file:///a%ff'),
);
