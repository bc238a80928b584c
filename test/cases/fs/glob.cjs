const { tryAll } = require('./sandbox.cjs');

const patterns = [
  '**',
  '**/',
  '**/*.js',
  '*/*',
  '*/**',
  'dir/**',
  'to-dir/**',
  'dir/.*',
  './dir/{a,s}*',
  'dir/sub/',
  'dir/../file',
  '../top/d?r/[ab].txt',
  'dangling',
  'file/*',
  '',
  ['dir/*', '**/a.txt'],
  1,
];

tryAll(
  [
    ...patterns.map((pattern) => ['glob', pattern]),
    ['glob', '**/*', { cwd: 'dir' }],
    ['glob', '**/*', { exclude: ['dir/sub', 'to-*'] }],
    ['glob', '**/*.js', { exclude: (path) => path.endsWith('sub') }],
    ['glob', '**/*.js', { followSymlinks: true }],
    ['glob', '*', { exclude: 1 }],
  ],
  { tidy: (paths) => paths.sort() },
);
