// A seeded generator. Each function under test gets its own, so it can be run again alone.

function randomFrom(text) {
  let state = 0;
  for (const letter of text) state = Math.imul(state ^ letter.codePointAt(0), 0x01000193) + 1;
  const { imul } = Math;
  const below = (limit) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = imul(state ^ (state >>> 16), 0x85ebca6b);
    return (imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % limit;
  };
  return { below, oneIn: (n) => below(n) === 0, pick: (items) => items[below(items.length)] };
}

module.exports = { randomFrom };
