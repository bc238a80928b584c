class Named {
  toString() {
    return 'named';
  }
}
const cyclic = { deep: { er: 1 } };
cyclic.self = cyclic;

for (const value of [
  -0,
  2n,
  '0x1f',
  ' 1.5kg',
  Symbol('s'),
  null,
  undefined,
  [1.5],
  new Named(),
  cyclic,
]) {
  console.log('%s|%d|%i|%f|%O', value, value, value, value, value);
}
console.log('%j %j %j', { a: [1] }, undefined, cyclic);
console.log('%o', [function f() {}.length, { a: [1] }]);
console.log('%cstyled%c', 'color: red', '');
console.log('100%', '%s');
console.log('%% alone');
console.log('%% %x %s %s %', 'one');
console.log(1, '%s', 'a', { b: 'c' });
console.log();
console.info('info');
console.debug('debug');
console.dirxml('dirxml', [1]);
