const { stripTypeScriptTypes } = require('node:module');
const t = require('./tree.cjs')({
  'a.ts':
    'import type { T } from "./gone.ts"; import { b } from "./b.cts"; export const a: T = b satisfies number;',
  'b.cts': 'interface I { a: 1 }\nexports.b = ((x: number): number => x)(2);',
  'c.mts': 'export default class<T> { declare x: T; private y?: string = "y"; }',
  'd.ts':
    'const d: string = new Error().stack.split("\\n")[1]; module.exports = d.match(/:\\d+:\\d+/)[0];',
  'enum.ts': 'enum E { A }',
  'invalid.ts': 'let a: = 1;',
  'node_modules/p/index.ts': 'export {};',
});
(async () => {
  for (const name of [
    './a.ts',
    './b.cts',
    './c.mts',
    './d.ts',
    './d',
    './enum.ts',
    './invalid.ts',
  ]) {
    await t.attempt(`require ${name}`, () => t.require(name));
    await t.attempt(`import ${name}`, () => t.import(name));
  }
  await t.import('p/index.ts').catch((error) => t.show(error.code));
  for (const options of [
    undefined,
    { sourceUrl: 'a.ts' },
    { mode: 'other' },
    { sourceMap: true },
  ]) {
    await t.attempt('strip', () => JSON.stringify(stripTypeScriptTypes('let a: 1 = 1;', options)));
  }
})();
