// Counts the microtasks that pass before each import runs and settles.
const t = require('./tree.cjs')({
  'a.mjs': 'report("a runs");',
  'b.mjs': 'import "./a.mjs"; import "./c.cjs"; report("b runs");',
  'c.cjs': 'report("c runs");',
  'awaits.mjs': 'await 0; report("resumes");',
  'throws.mjs': 'throw 1;',
});
let count = 0;
globalThis.report = (what) => console.log(what, count);
const spin = () => ++count < 50 && queueMicrotask(spin);
(async () => {
  const files = ['a.mjs', 'a.mjs', 'b.mjs', 'awaits.mjs', 'nope.mjs'].map((name) => `./${name}`);
  for (const specifier of ['node:events', ...files]) {
    await new Promise(setImmediate);
    count = 0;
    queueMicrotask(spin);
    process.nextTick(report, 'tick');
    await t.import(specifier).then(
      () => report(`${specifier} settles`),
      () => report(`${specifier} fails`),
    );
  }
})();
