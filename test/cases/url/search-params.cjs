const { show, table } = require('../buffer/probe.cjs');

table(
  [
    '??a=1&&b&=c=d',
    'a+b=%2B%zz%ff%C3%A9',
    { a: [1, 2], '\ud800': "~!*'() " },
    new Map([[1, 2]]),
    [[1]],
    { [Symbol.iterator]: 1 },
    undefined,
  ],
  (init) => [new URLSearchParams(init), `${new URLSearchParams(init)}`],
);

const url = new URL('http://a/?b=2&a=1&b=3#h');
const params = url.searchParams;
show(
  () => [params.get('b'), params.get('x'), params.getAll('b'), params.has('b', 4), params.size],
  () => [params.keys(), params.entries(), [...params.values()]],
  () => [params.append('c d', 'é'), url.href, url.hash],
  () => [params.sort(), url.search],
  () => [params.set('b', 0), `${url}`],
  () => [params.delete('a', 9), params.delete('b'), Object.assign(url, { pathname: 'p' }).href],
  () => [Object.assign(url, { search: '??x=y' }).href, params],
  () => [params.delete('?x'), url.href],
  () => [params.append('lost', 1), Object.assign(url, { href: 'a:?n=1' }).href, params],
  () => params.append('a'),
  () => params.get.call({}, 'a'),
);
