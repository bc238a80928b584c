const vm = require('node:vm');

function attempt(label, step) {
  try {
    console.log(label, '=>', step());
  } catch (error) {
    console.log(label, 'throws', error.name, error.code, error.message);
  }
}
function stackOf(step) {
  try {
    step();
  } catch (error) {
    return error.stack.split('\n').filter((line) => !/^ +at (?!.*named)/.test(line));
  }
}

const counter = new vm.Script('this.n = (this.n ?? 0) + 1');
console.log(
  counter.runInThisContext(),
  counter.runInThisContext(),
  counter.runInNewContext({ n: 9 }),
);
console.log(new vm.Script('//# sourceMappingURL=a.map').sourceMapURL, Object.keys(counter));
console.log(stackOf(() => vm.runInThisContext('a b', 'named.js')));
console.log(
  stackOf(() => vm.runInNewContext('\n null.x', {}, { filename: 'named', lineOffset: 5 })),
);
console.log(
  stackOf(() =>
    vm.runInThisContext('null.x', { filename: 'named', columnOffset: 5, displayErrors: false }),
  ),
);

console.log(
  stackOf(() => vm.runInThisContext('throw Error()', { filename: 'named', columnOffset: 150 })),
);

attempt('timeout', () =>
  vm.runInNewContext('for (;;) try { for (;;); } catch {}', {}, { timeout: 5 }),
);
attempt('in time', () => vm.runInThisContext('1', { timeout: 60000, breakOnSigint: true }));
const spin = (timeout) => () => vm.runInThisContext('for (;;);', { timeout });
attempt('outer', () => vm.runInNewContext('spin()', { spin: spin(60000) }, { timeout: 5 }));
attempt('inner', () => vm.runInNewContext('spin()', { spin: spin(6) }, { timeout: 60000 }));
const later = 'Promise.resolve().then(() => { done = true; })';
for (const microtaskMode of [undefined, 'afterEvaluate']) {
  const sandbox = { done: false };
  vm.runInNewContext(later, sandbox, { microtaskMode });
  console.log(microtaskMode, sandbox.done);
}
attempt('microtask timeout', () =>
  vm.runInNewContext(
    'Promise.resolve().then(() => { for (;;); })',
    {},
    { timeout: 5, microtaskMode: 'afterEvaluate' },
  ),
);
attempt('no eval', () =>
  vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }),
);
const wasm = 'new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])) && "compiled"';
attempt('no wasm', () => vm.runInNewContext(wasm, {}, { contextCodeGeneration: { wasm: false } }));
attempt('wasm', () => vm.runInNewContext(wasm));

const cachedData = new vm.Script('6 * 7').createCachedData();
const reused = new vm.Script('6 * 7', { cachedData });
console.log(Buffer.isBuffer(cachedData), reused.cachedDataRejected, reused.runInThisContext());
console.log(new vm.Script('"other"', { cachedData }).cachedDataRejected);
console.log(new vm.Script('"junk"', { cachedData: Buffer.alloc(99) }).cachedDataRejected);

const add = vm.compileFunction('return a + b + c + d', ['a', 'b'], {
  parsingContext: vm.createContext({ c: 3 }),
  contextExtensions: [{ d: 4 }],
  produceCachedData: true,
});
console.log(add(1, 2), add.cachedDataProduced, `${add}`);
attempt('escape', () => vm.compileFunction('}); (function () {'));

for (const options of [
  null,
  { filename: 1 },
  { lineOffset: 0.5 },
  { cachedData: 'x' },
  { importModuleDynamically: 1 },
]) {
  attempt('Script', () => new vm.Script('', options));
}
for (const options of [{ timeout: 0 }, { timeout: '1' }, { displayErrors: 1 }]) {
  attempt('run', () => counter.runInThisContext(options));
}
for (const options of [{ name: 1 }, { codeGeneration: 1 }, { microtaskMode: 'x' }]) {
  attempt('createContext', () => vm.createContext({}, options));
}
for (const rest of [[[1]], ['a'], [[], { parsingContext: {} }], [[], { contextExtensions: [1] }]]) {
  attempt('compileFunction', () => vm.compileFunction('', ...rest));
}
attempt('no context', () => vm.runInContext('', {}));
attempt('no object', () => vm.isContext(null));

(async () => {
  await vm.runInThisContext('import("node:path")').catch((error) => console.log(error.code));
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  console.log(
    (await vm.runInNewContext('import("node:path")', {}, { importModuleDynamically })).sep,
  );
})();
