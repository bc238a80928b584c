// Seeded random values under random options. Each line is a digest of a hundred results.
const { inspect } = require('node:util');

let seed = 7;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % limit;
}
const pick = (choices) => choices[below(choices.length)];
const several = (limit, make) => Array.from({ length: below(limit) }, make);
const text = () => several(pick([4, 12, 90]), () => pick([..."abcabcabcabc \n中😀'"])).join('');
const PRIMITIVES = [text, () => below(10 ** below(7)), () => below(999) / 7, () => null];

function value(depth) {
  if (depth === 0) return pick(PRIMITIVES)();
  const child = () => value(below(depth));
  const pairs = () => several(6, () => [text().slice(0, 8), child()]);
  return pick([
    () => several(120, pick(PRIMITIVES)),
    () => several(9, child),
    () => new Set(several(5, child)),
    () => new Map(pairs()),
    () => Object.fromEntries(pairs()),
    () => Object.assign(new (class Thing {})(), Object.fromEntries(pairs())),
  ])();
}

for (let batch = 0; batch < 10; batch++) {
  let digest = 0;
  for (let i = 0; i < 100; i++) {
    const shown = inspect(value(5), {
      depth: pick([0, 2, null]),
      breakLength: pick([20, 80, 80, Infinity]),
      compact: pick([3, 3, 1, true, false]),
      colors: below(4) === 0,
      sorted: below(4) === 0,
      maxArrayLength: pick([100, 7, null]),
    });
    for (let at = 0; at < shown.length; at++) digest = (digest * 31 + shown.charCodeAt(at)) >>> 0;
  }
  console.log(batch, digest);
}
