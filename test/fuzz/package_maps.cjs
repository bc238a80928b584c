// Resolves through generated `exports` and `imports`, by require and by import.

const fs = require('node:fs');
const { createRequire } = require('node:module');
const { below, count, pick, some, text } = require('./random.cjs');

process.noDeprecation = true;

const USUAL = ['a', 'b', 'a.js', 'a/b.js', 'a/', '*', '*', '*.js', '.js'];
const ODD = ['/', '.', '..', '../', '%2e', '%2F', '%61', '%', '\\', 'node_modules', ' ', 'é'];
const CONDITIONS = [
  'default',
  'default',
  'import',
  'require',
  'node',
  'other',
  'other',
  '0',
  '',
  '.',
];
const SUFFIXES = ['', '', '', '', '?', '#', '?a#b'];
const FILES = ['a.js', 'b.js', 'a/b.js', 'a/a.js'];

const name = () => some(1, 2, () => pick(below(5) ? USUAL : ODD)).join('');
const objectOf = (key, value) => Object.fromEntries(some(0, 4, () => [key(), value()]));

// No target is a builtin's bare name, which Node's `require` fails on and gyre's loads.
function target(depth) {
  switch (below(depth > 0 ? 10 : 6)) {
    case 0:
      return pick([null, null, 1, true, '', '.', './', '/a.js', 'node:fs', 'file:///a.js']);
    case 1:
      return text(0, 1, ['self/', '../']) + name();
    case 6:
    case 7:
      return some(0, 3, () => target(depth - 1));
    case 8:
    case 9:
      return objectOf(
        () => pick(CONDITIONS),
        () => target(depth - 1),
      );
    default:
      return `./${below(2) ? pick(FILES) + pick(SUFFIXES) : name()}`;
  }
}

function attempt(resolve, request, folder) {
  try {
    return resolve(request).replace(folder, '');
  } catch (error) {
    return error.code ?? error.name;
  }
}

async function tryPackage(folder) {
  const value = () => target(2);
  const exports = below(4) ? objectOf(() => (below(6) ? `./${name()}` : '.'), value) : value();
  const imports = objectOf(() => `#${name()}`, value);
  const json = JSON.stringify({ name: 'self', exports, imports });
  fs.mkdirSync(`${folder}/a`, { recursive: true });
  for (const file of FILES) fs.writeFileSync(`${folder}/${file}`, '');
  fs.writeFileSync(`${folder}/package.json`, json);
  fs.writeFileSync(`${folder}/m.mjs`, 'export default import.meta.resolve;');

  const resolvers = [
    createRequire(`${folder}/m.mjs`).resolve,
    (await import(`${folder}/m.mjs`)).default,
  ];
  const keys = ['.', `./${name()}`, `#${name()}`, ...Object.keys({ ...exports, ...imports })];
  const results = keys
    .filter((key) => /^[.#]/.test(key))
    .map((key) => key.replace(/^\./, 'self').replace('*', name))
    .map((request) => [request, ...resolvers.map((each) => attempt(each, request, folder))]);
  console.log(json, JSON.stringify(results));
}

(async () => {
  for (let i = 0; i < count; i++) await tryPackage(`${process.cwd()}/${i}`);
})();
