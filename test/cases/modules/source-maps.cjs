const {
  SourceMap,
  findSourceMap,
  getSourceMapsSupport,
  setSourceMapsSupport,
} = require('node:module');
const map = {
  version: 3,
  sources: ['src/a.ts'],
  names: ['original'],
  mappings: 'AAEA,SAASA,IACP;AAIF',
};
const code = 'function f(){return new Error().stack.split("\\n")[1]}\nglobalThis.frame = f();\n';
const inline = `data:application/json;base64,${btoa(JSON.stringify(map))}`;
const t = require('./tree.cjs')({
  'before.js': `${code}//# sourceMappingURL=a.map`,
  'a.js': `"use strict";${code}//# sourceMappingURL=a.map\n`,
  'a.map': map,
  'b.mjs': `${code}//# sourceMappingURL=${inline}`,
  'absent.mjs': `${code}//# sourceMappingURL=absent.map`,
  'broken.mjs': `${code}//# sourceMappingURL=broken.map`,
  'quoted.js': `${code}'//# sourceMappingURL=a.map';`,
  'broken.map': '{',
});
t.require('./before');
t.show({ ...getSourceMapsSupport() }, findSourceMap(`${t.root}/before.js`));
setSourceMapsSupport(true);
for (const name of ['a.js', 'b.mjs', 'absent.mjs', 'broken.mjs', 'quoted.js']) {
  t.require(`./${name}`);
  t.show(globalThis.frame, findSourceMap(`${t.root}/${name}`)?.payload.sources);
}
const direct = new SourceMap(map);
for (const [line, column] of [
  [0, 0],
  [0, 10],
  [0, 99],
  [1, 0],
  [9, 0],
  [-1, 0],
]) {
  t.show(direct.findEntry(line, column), direct.findOrigin(line + 1, column + 1));
}
t.attempt('no payload', () => new SourceMap());
