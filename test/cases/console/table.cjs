console.table('not tabular');
console.table([]);
console.table([{ a: 1, b: '中文' }, { b: null, 2: [1, 2, 3, 4] }, 'primitive']);
console.table({ x: { a: { p: 1, q: 2, r: 3 }, b: { p: {} } }, y: 1 }, ['b', 'a', 'missing']);
console.table([[1, 2], [3]]);
console.table(new Map([['k', { v: 1 }]]));
console.table(new Map([['k', 1]]).keys());
console.table(new Set(['😀', 2]));
console.table(Uint8Array.of(7));
try {
  console.table([], 'a');
} catch (error) {
  console.log(error.message);
}
