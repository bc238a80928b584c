const Module = require('node:module');
const t = require('./tree.cjs')({
  'a.js':
    'exports.early = 1; exports.b = require("./b"); exports.module = module; return; exports.late = 1;',
  'b.js':
    'exports.saw = { ...require("./a") }; exports.scope = [this === exports, arguments.length];',
  'throws.js': 'globalThis.runs = (globalThis.runs ?? 0) + 1; throw new Error("run " + runs);',
  'fresh.js': 'module.exports = {};',
  'asks.js': 'require("./absent");',
  'x.up.txt': 'shout',
  'wrapped.js': 'module.exports = injected;',
  'patched.js': 'module.exports = ["ORIGINAL", require("virtual"), require("@alias")];',
  'node_modules/p/package.json': { exports: './lib/a.js' },
  'node_modules/p/lib/a.js': '',
  'package.json': {},
});
(async () => {
  t.show(require.main === module, process.mainModule === module, module.id, module.parent);
  const { module: a, b } = t.require('./a');
  t.show(b, Object.keys(a), a.id, a.path, a.loaded, a.parent.filename, a.children[0].id);
  t.show(a instanceof Module, Module.Module === Module, Object.keys(t.require));
  for (const _ of 'ab') await t.attempt('throws', () => t.require('./throws'));
  t.show(a.parent.children.map((child) => child.id));
  const first = t.require('./fresh');
  delete require.cache[t.require.resolve('./fresh')];
  t.show(first === t.require('./fresh'));
  try {
    t.require('./asks');
  } catch (error) {
    t.show(error.requireStack, error.message.split('\n').slice(0, 4));
  }

  require.cache.os = { exports: 'fake', loaded: true };
  t.show(t.require('os'), typeof t.require('node:os'));
  delete require.cache.os;

  require.extensions['.up.txt'] = (module, filename) => {
    const text = require('node:fs').readFileSync(filename, 'utf8');
    module._compile(`module.exports = "${text.toUpperCase()}"`, filename);
  };
  t.show(t.require('./x'));

  const { _load, _resolveFilename, wrap } = Module;
  const { _compile } = Module.prototype;
  Module._load = (request, ...rest) =>
    request === 'virtual' ? 'made up' : _load(request, ...rest);
  Module._resolveFilename = (request, ...rest) =>
    _resolveFilename(request.replace('@alias', './x'), ...rest);
  Module.prototype._compile = function (source, ...rest) {
    return _compile.call(this, source.replace('ORIGINAL', 'patched'), ...rest);
  };
  t.show(t.require('./patched'));
  Module.wrap = (source) => wrap(`const injected = 7; ${source}`);
  t.show(t.require('./wrapped'));
  Module.wrap = wrap;

  t.show(new Module('made')._compile('return [__filename, __dirname]', '/made/up.js'));
  t.show(['/', '/a/node_modules/b/', '/a/node_modules'].map(Module._nodeModulePaths));
  t.show(['fs', 'node:fs', 'test', 'node:test', 'fs/', 'node:', 1].map(Module.isBuiltin));
  t.show(process.getBuiltinModule('fs') === require('node:fs'), process.getBuiltinModule('test'));
  for (const place of ['relative', 'scheme://a', {}, `${t.root}/`, new URL(`file://${t.root}/z`)]) {
    await t.attempt('createRequire', () => Module.createRequire(place).resolve('./a'));
  }
  for (const specifier of ['p', './node_modules/p/lib/a.js', '.', 'absent']) {
    await t.attempt(specifier, () => Module.findPackageJSON(specifier, `${t.root}/a.js`));
  }
})();
