const name = 'module.exports = __filename;';
const t = require('./tree.cjs')({
  'a.js': name,
  'a.json': '1',
  'a/index.js': name,
  'data.json': '\uFEFF{"bom":true}\r\n',
  'broken.json': '{',
  bare: name,
  'odd.txt': name,
  'shebang.js': `#!/usr/bin/env node\r\n${name}\r\n// the end`,
  'with space/中文#?%.js': name,
  'main/package.json': '\uFEFF{"main":"lib/start"}',
  'main/lib/start.js': name,
  'main-folder/package.json': { main: './lib/' },
  'main-folder/lib/index.json': '"from json"',
  'main-gone/package.json': { main: 'gone.js' },
  'main-number/package.json': { main: 7 },
  'main-number/index.js': name,
  'node_modules/p/index.js':
    'module.exports = [require("q"), require("r"), module.paths.slice(0, 2)];',
  'node_modules/p/node_modules/q.js': name,
  'node_modules/q.js': name,
  'node_modules/r/index.js': name,
  'node_modules/@s/t/u.js': name,
  'node_modules/test.js': name,
  'node_modules/fs/index.js': name,
  'node_modules/linked': { link: '../store/linked' },
  'node_modules/dangling': { link: '../nowhere' },
  'node_modules/loop': { link: 'loop' },
  'node_modules/bad/package.json': '{',
  'node_modules/list/package.json': '[]',
  'node_modules/empty/package.json': '',
  'node_modules/typed/package.json': { type: 1 },
  'store/linked/index.js': 'module.exports = [__filename, require("peer")];',
  'store/node_modules/peer.js': name,
  'alias.js': { link: 'a.js' },
});
const requests =
  `./a ./a/ ./a/. ./a.json ./a/../a ./data ./bare ./odd.txt ./shebang ./main ./main-folder
  ./main-gone ./main-number ./a.js/ ./alias ./nope . .hidden p q @s/t/u @s/t @s test fs/ linked dangling
  loop bad list empty typed node:nope node:a.js #a`.split(/\s+/);
(async () => {
  for (const request of [...requests, './with space/中文#?%', `${t.root}/a`, '', 1, undefined]) {
    await t.attempt(JSON.stringify(request), () => t.require(request));
  }
  await t.attempt('broken JSON', () => t.require('./broken'));
  const { resolve } = t.require;
  for (const [request, paths] of [
    ['fs', undefined],
    ['node:fs', undefined],
    ['node:nope', undefined],
    ['q', [`${t.root}/node_modules/p`]],
    ['./index', [`${t.root}/nope`, `${t.root}/a`]],
    ['q', []],
    ['q', 'text'],
    ['q', [1]],
  ]) {
    await t.attempt(`resolve ${request}`, () => resolve(request, { paths }));
  }
  t.show(resolve.paths('fs'), resolve.paths('./a'), resolve.paths('q')[0]);
})();
