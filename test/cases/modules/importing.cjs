const t = require('./tree.cjs')({
  'meta.mjs': `export const meta = { ...import.meta };
    export const urls = ['./nope', './folder', 'fs', 'legacy', '../x/../' + import.meta.dirname.split('/').pop() + '/link.mjs', 'x:y']
      .map(import.meta.resolve);`,
  'url.mjs': 'export default import.meta.url;',
  'link.mjs': { link: 'url.mjs' },
  'a b/中#.mjs': 'export default [import.meta.url, import.meta.filename];',
  'folder/index.js': '',
  'value.json': '\uFEFF[1]',
  'broken.json': '{',
  'note.txt': '',
  'typed/package.json': { type: 'module' },
  'typed/a.js': 'export default this;',
  'typed/bare': 'export default "no extension";',
  'typed/old.js': 'require("fs");',
  'plain/package.json': { type: 'commonjs' },
  'plain/a.js': 'export default 1;',
  'detect-export.js': 'export default "export";',
  'detect-await.js': 'console.log(await "awaited");',
  'detect-shadow.js': 'const require = 1; console.log(this);',
  'detect-neither.js': 'exports.a = await;;; (',
  'names.cjs': `exports.a = 1; exports['b c'] = 2; exports.default = 3; if (0) exports.never = 4;
    Object.defineProperty(exports, '__esModule', { value: true }); exports[String('hidden')] = 5;`,
  'long.cjs': `${'// 长\n'.repeat(50000)}exports.名 = 1; exports['\\u0061'] = 2;`,
  'again.cjs': 'module.exports = require("./names.cjs");',
  'null.cjs': 'module.exports = null;',
  'no-name.mjs': 'import { nope } from "./url.mjs";',
  'no-cjs-name.mjs': 'import { hidden } from "./names.cjs";',
  'no-dependency.mjs': 'console.log("ran"); import "./url.mjs"; import "./nope.mjs";',
  'bad-syntax.mjs': 'let let;',
  'throws.mjs': 'console.log("runs once"); throw new RangeError("thrown");',
  'throws.cjs': 'throw new RangeError("thrown");',
  'cycle-a.mjs':
    'import { b } from "./cycle-b.mjs"; export function a() { return "a"; } export default b;',
  'cycle-b.mjs': 'import { a } from "./cycle-a.mjs"; export const b = a() + "b";',
  'live.mjs': 'export let n = 0; setImmediate(() => n++); await new Promise(setImmediate);',
  'in-eval.cjs':
    'module.exports = Promise.all([eval(`import("./url.mjs")`), Function(`return import("./url.mjs")`)()]);',
  'node_modules/legacy/package.json': { main: 'lib' },
  'node_modules/legacy/lib/index.js': 'exports.legacy = true;',
  'node_modules/hollow/package.json': {},
  'node_modules/bad/package.json': '{',
});
const json = { with: { type: 'json' } };
const plain =
  `./meta.mjs ./url.mjs ./url.mjs?a#b ./link.mjs .//url.mjs ./a%20b/中%23.mjs ./url ./folder . ./a%2fb
  ./value.json ./note.txt ./typed/a.js ./typed/bare ./typed/old.js ./plain/a.js ./detect-export.js
  ./detect-await.js ./detect-shadow.js ./detect-neither.js ./names.cjs ./long.cjs ./again.cjs ./null.cjs ./no-name.mjs
  ./no-cjs-name.mjs ./no-dependency.mjs ./no-dependency.mjs ./bad-syntax.mjs ./throws.mjs ./throws.mjs
  ./throws.cjs ./throws.cjs ./cycle-a.mjs ./live.mjs legacy legacy/lib/index.js legacy/lib hollow bad absent
  @scope #a node:nope scheme:x data:text/plain,a data:nothing data:,1`.split(/\s+/);
(async () => {
  for (const [specifier, options] of [
    ...plain.map((each) => [each]),
    [`file://${t.root}/url.mjs`],
    [`${t.root}/url.mjs`],
    ['./value.json', json],
    ['./broken.json', json],
    ['./url.mjs', json],
    ['./url.mjs?css', { with: { type: 'css' } }],
    ['./url.mjs?other', { with: { other: 'x' } }],
    ['data:application/json,{"a":1}', json],
    ['data:text/javascript,export { sep } from "path"; export default import.meta.dirname'],
    [`data:text/javascript;base64,${btoa('export default 64')}`],
    ['data:text/javascript,export default "%"'],
    ['data:text/javascript,import "./a"'],
  ]) {
    await t.attempt(specifier, async () => ({ ...(await t.import(specifier, options)) }));
  }
  t.show((await t.import('./value.json', json)).default === t.require('./value.json'));
  t.show((await t.require('./in-eval.cjs')).map((each) => each.default));
})();
