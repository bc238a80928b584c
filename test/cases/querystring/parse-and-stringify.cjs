const qs = require('node:querystring');
const { show, table } = require('../buffer/probe.cjs');

table(['', 'a=1&a=2&a&&=b==', 'a+b=%2B%zz%ff', '%C3%A9=%€', '__proto__=1', 1], qs.parse);
table(
  [{ 'é ': [1, "!'~*", null], e: [], b: true, n: NaN, o: {}, big: 2n, x: 1e21 }, 'a'],
  qs.stringify,
);
show(
  () => qs.parse('a::1;;b::2', ';;', '::'),
  () => qs.parse('a&&b&c', null, null, { maxKeys: 3 }),
  () =>
    [undefined, { maxKeys: 0 }].map(
      (options) => qs.parse('a&'.repeat(1200), '', '', options).a.length,
    ),
  () => qs.parse('a+b=c', null, null, { decodeURIComponent: (text) => `<${text}>` }),
  () => qs.stringify({ a: 'b', c: 1 }, ';', ':', { encodeURIComponent: (text) => text + text }),
  () => [qs.unescape('a+%41'), qs.unescape('a+%4', true), qs.unescapeBuffer('%ff+', true)],
  () => qs.escape('\ud800'),
  () => Object.assign(qs, { unescape: () => 'x' }).parse('a=b'),
);
