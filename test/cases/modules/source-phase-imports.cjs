const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const folder = mkdtempSync(join(tmpdir(), 'source-phase-'));
const files = {
  'empty.wasm': '\0asm\x01\0\0\0',
  'broken.wasm': '\0asm',
  'plain.mjs': 'console.log("never runs");',
  'data.json': '{}',
  'of-script.mjs': 'import source text from "./plain.mjs";',
  'main.mjs': `
    import source compiled from './empty.wasm';
    console.log(compiled instanceof WebAssembly.Module, compiled === await import.source('./empty.wasm'));
    const show = (promise) => promise.then((value) => console.log(String(value)), (error) => console.log(error.name, error.code));
    for (const name of ['./plain.mjs', 'node:fs', './none.wasm', './broken.wasm', './data.json', 'data:application/wasm;base64,AGFzbQEAAAA=']) {
      await show(import.source(name));
    }
    await show(import('./of-script.mjs'));`,
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
import(join(folder, 'main.mjs')).finally(() => rmSync(folder, { recursive: true }));
