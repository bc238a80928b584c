const t = require('./tree.cjs')({
  'named.mjs': 'export let n = 1; export const bump = () => n++;',
  'default.mjs': 'export default 1; export let n = 1; export const bump = () => n++;',
  'flagged.mjs': 'export default 1; export const __esModule = "own";',
  'whole.mjs': 'const f = () => {}; export { f as "module.exports" };',
  'detected.js': 'import c from "./c.cjs"; export { c };',
  'c.cjs': 'module.exports = "c";',
  'awaits.mjs': 'await 0; export default "awaited";',
  'imports-await.mjs': 'import "./awaits.mjs";',
  'throws.mjs': 'console.log("runs once"); throw new RangeError("thrown");',
  'back.cjs': 'require("./forth.mjs");',
  'forth.mjs': 'import "./back.cjs";',
  'outer.mjs': 'import "./inner.cjs";',
  'inner.cjs': 'require("./outer.mjs");',
  'typed/package.json': { type: 'module' },
  'typed/a.js': 'export const a = typeof require;',
  'typed/bare': 'export const a = 1;',
  'typed/b.cjs': 'exports.b = typeof require;',
});
process.on('unhandledRejection', () => console.log('unhandled'));
(async () => {
  const names =
    `named.mjs named default.mjs flagged.mjs whole.mjs detected awaits.mjs imports-await.mjs
    throws.mjs throws.mjs typed/a typed/bare typed/b.cjs`.split(/\s+/);
  for (const name of names) await t.attempt(name, () => t.require(`./${name}`));
  for (const step of [() => t.require('./back.cjs'), () => t.import('./outer.mjs')]) {
    await Promise.try(step).catch((error) => t.show(error.code));
  }
  t.require('./default.mjs').bump();
  t.show(t.require('./default.mjs').n, (await t.import('./default.mjs')).n);
  t.show(t.require('./named.mjs') === (await t.import('./named.mjs')));
  t.show((await t.import('./awaits.mjs')).default);
})();
