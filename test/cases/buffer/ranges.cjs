const { show, sweep } = require('./probe.cjs');

const make = () => Buffer.from('abcabc');
show(
  () => [make().indexOf('ca'), make().lastIndexOf('b'), make().includes(0x163)],
  () => [make().indexOf('c', 0, 2), make().indexOf('63', 3, 'hex'), make().indexOf('', 50)],
  () => Buffer.from('\0a\0a\0\0a\0', 'latin1').indexOf('a', 'utf16le'),
  () => Buffer.from(`x${'ab'.repeat(40)}x`).lastIndexOf('ab'.repeat(20)),
  () => make().indexOf({}),
  () => make().fill('xy', 1, 4),
  () => make().fill('a', 0, 7),
  () => make().fill(Buffer.alloc(0)),
  () => make().compare(make(), 0, 7),
  () => make().equals('abcabc'),
  () => make().copy(make(), 0, 7),
  () => make().copy(new Uint16Array(2)),
  () => [make().swap16(), Buffer.alloc(64, 'abcdefgh').swap64().toString('latin1', 56)],
  () => make().swap32(),
);

const INDICES = [undefined, 0, 1, 3, 70, -2, 1.5, NaN, Infinity, '2'];
sweep('search, copy and compare', 500, ({ below, pick, list }) => {
  const bytes = Buffer.from(list([97, 98], pick([6, 120])));
  const other = Buffer.from(list([97, 98], pick([3, 120])));
  const from = pick(INDICES.slice(0, -1));
  return [
    [other, 97, 'ba'].map((value) => [bytes.indexOf(value, from), bytes.lastIndexOf(value, from)]),
    bytes.slice(pick(INDICES), pick(INDICES)),
    [Buffer.compare(bytes, other), bytes.compare(other, below(4), undefined, below(4))],
    [bytes.copy(bytes, below(5), below(bytes.length + 1), below(130)), bytes],
  ];
});
