const { matchesGlob, win32 } = require('node:path');
const { show, table } = require('../buffer/probe.cjs');

const PATHS = [
  'a',
  'a/',
  'a.js',
  '.a.js',
  'b.ts',
  'a/b.js',
  'a/.b/c.js',
  'a/b/c.js',
  '/a',
  '02',
  'é',
  '*',
];
table(
  [
    ...['*', '?', '.*', '*.js', '**', 'a/**', '**/*.js', 'a/**/c.js', 'a/.b/*', '*/', '/*', 'a\\*'],
    ...['[a-b].*', '[!a]*', '[*]', '[[:alpha:]]', '[', '*.{js,ts}', '{a,{b,c}.ts}', '{01..10}'],
    ...['@(a|b).*', '+(a|.js)', '!(*.js)', '!(a).*', '?(a)*(.js)', 'x/../a', 'a/./b.js'],
  ],
  (pattern) => PATHS.filter((path) => matchesGlob(path, pattern)),
);
show(
  () => [win32.matchesGlob('c:\\a\\b', 'C:/*/b'), matchesGlob('a\\b', 'a/b')],
  () => matchesGlob('a/'.repeat(12), `${'**/a/'.repeat(6)}b`),
  () => matchesGlob('a', 1),
);
