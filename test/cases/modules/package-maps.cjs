const name = 'module.exports = __filename;';
const files = {};
const packages = {
  text: './a.js',
  sugar: { import: './b.js', require: './a.js' },
  nested: { '.': { browser: './x.js', node: { 'module-sync': './b.js' }, default: './a.js' } },
  fallthrough: { node: { browser: './x.js' }, default: './a.js' },
  fallbacks: ['bad', { browser: './x.js' }, null, './a.js'],
  'all-bad': ['bad', '../a.js'],
  'no-fallbacks': [],
  'no-main': { './a': './a.js' },
  mixed: { '.': './a.js', import: './b.js' },
  numeric: { 0: './a.js' },
  none: null,
  off: false,
  gone: './gone.js',
  sub: {
    './*': './lib/*.js',
    './*.js': './lib/*.js',
    './deep/*': './a.js',
    './twice/*': './*/*.js',
    './private/*': null,
    './up': './../text/a.js',
    './dots': './%2e%2e/text/a.js',
    './inner': './node_modules/x.js',
    './absolute': '/a.js',
    './url': 'node:fs',
    './number': 1,
    './folder': './lib',
    './slash/': './lib/',
    './space': './with%20space.js',
    './bare': './a',
  },
};
for (const [folder, exports] of Object.entries(packages)) {
  files[`node_modules/${folder}/package.json`] = { exports };
  for (const file of ['index', 'a', 'b', 'lib/c', 'lib/lib', 'with space']) {
    files[`node_modules/${folder}/${file}.js`] = name;
  }
}
const t = require('./tree.cjs')({
  ...files,
  'package.json': {
    name: 'self',
    exports: { '.': './own.js', './more': './own.js' },
    imports: {
      '#own': './own.js',
      '#/rooted': './own.js',
      '#kind': { import: 'sugar', require: 'text' },
      '#sub/*': 'sub/*',
      '#up': '../own.js',
      '#absent': 'absent',
      '#hidden': null,
    },
  },
  'own.js': name,
});
const subpaths =
  `c c.js deep/x twice/lib private/x up dots inner absolute url number folder slash/c.js
  space bare ../a a%2fb node_modules/x`.split(/\s+/);
const requests = [
  ...Object.keys(packages),
  'text/a.js',
  ...subpaths.map((subpath) => `sub/${subpath}`),
  ...'self self/more self/own.js #own #/rooted #kind #sub/c #up #absent #hidden #nope #'.split(' '),
];
(async () => {
  for (const request of requests) {
    await t.attempt(`require ${request}`, () => t.require(request));
    await t.attempt(`import ${request}`, async () => (await t.import(request)).default);
  }
})();
