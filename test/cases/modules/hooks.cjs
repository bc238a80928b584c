const { registerHooks } = require('node:module');
const t = require('./tree.cjs')({
  'a.js': 'module.exports = "WORD " + require("./b.json");',
  'b.json': '"json"',
  'c.mjs': 'import d from "./d.cjs"; export default "WORD " + d;',
  'd.cjs': 'module.exports = "WORD";',
  'after.js': 'module.exports = "WORD";',
  'node_modules/p/package.json': { exports: { mine: './mine.js', default: './other.js' } },
  'node_modules/p/mine.js': 'module.exports = "mine";',
});
require('node:util');
const inner = registerHooks({
  resolve(specifier, context, next) {
    if (specifier.startsWith('made:')) return { url: specifier, shortCircuit: true };
    if (specifier === 'forgets') return { url: 'made:x' };
    if (specifier === 'no-url') return { shortCircuit: true };
    if (specifier === 'p') return next(specifier, { conditions: ['mine'] });
    return next(specifier.replace('@/', './'), context);
  },
  load(url, context, next) {
    if (url === 'made:esm')
      return { format: 'module', source: 'export default 1', shortCircuit: true };
    if (url === 'made:cjs') {
      return { format: 'commonjs', source: Buffer.from('exports.a = 2'), shortCircuit: true };
    }
    const loaded = next(url, context);
    if (url.startsWith('node:')) return loaded;
    return { ...loaded, source: `${loaded.source}`.replace('WORD', 'inner WORD') };
  },
});
const outer = registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    if (typeof loaded.source !== 'string') return loaded;
    return { ...loaded, source: loaded.source.replace('WORD', 'outer') };
  },
});
(async () => {
  for (const request of ['@/a', 'made:cjs', 'p', 'forgets', 'no-url']) {
    await t.attempt(`require ${request}`, () => t.require(request));
  }
  for (const request of ['@/c.mjs', 'made:esm', 'p', 'forgets']) {
    await t.attempt(`import ${request}`, async () => (await t.import(request)).default);
  }
  t.show(t.require.resolve('@/a'), t.require('path').sep);
  inner.deregister();
  outer.deregister();
  t.show(t.require('./after'));
  await t.attempt('not a function', () => registerHooks({ load: 1 }));
})();
