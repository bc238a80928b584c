const url = require('node:url');
const { show, sweep, table } = require('../buffer/probe.cjs');

process.noDeprecation = true;
table(
  [
    ' HTTP://a%20:b@Host.test:80\\p q?a=1&a=2#h ',
    '/p?q',
    '//host/p',
    '//u@host/p',
    'mailto:a@b?s',
    'javascript:a b',
    'http://[::1]:8',
    'http://é.test;x',
    'file:///a',
    'http://a:b/',
    'http://a\u2100b/',
    1,
  ],
  (text) => url.parse(text, true),
);
table(
  ['', 'g', '../../../g', './', '..', '?y', '#s', '/g', '//h', 'https:h/g', 'http:g', 'x:y'],
  (link) => ['http://u@a/b/c?q', 'b/c', 'mailto:a@b/c'].map((page) => url.resolve(page, link)),
);
show(
  () => url.format({ protocol: 'http', auth: 'é:@', hostname: '::1', port: 8, pathname: 'p#?' }),
  () => url.format({ protocol: 'file', pathname: '/a', query: { a: [1, 2] }, hash: 'h' }),
  () => url.format('http://a?b'),
  () => url.format(1),
);
sweep('parse and resolve', 1000, ({ pick, list }) => {
  const make = () =>
    pick(['', '/', '//h/', 'http://h/', 'https://u@h:8/', 'x://h/', 'file:///']) +
    list(['a', '/', '/', '..', '.', '?', '#', ' ', '\\', 'é'], 6).join('');
  return [url.parse(make()), url.resolveObject(make(), make())];
});
