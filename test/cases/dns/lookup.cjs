// Only `localhost` and literal addresses, so that nothing asks a name server.
const dns = require('node:dns');
const { promisify } = require('node:util');
const { attempt } = require('../net/helpers.cjs');

const ignore = () => {};
for (const args of [
  [1, ignore],
  ['', ignore],
  ['a\0b', ignore],
  ['localhost'],
  ['localhost', 5, ignore],
  ['localhost', 'x', ignore],
  ...[
    { hints: 1024 },
    { hints: 'x' },
    { family: 7 },
    { all: 1 },
    { verbatim: 1 },
    { order: 'x' },
  ].map((options) => ['localhost', options, ignore]),
]) {
  attempt(() => dns.lookup(...args));
}
attempt(() => dns.lookupService('127.0.0.1'));
attempt(() => dns.lookupService('x', 1, ignore));
attempt(() => dns.lookupService('127.0.0.1', -1, ignore));
attempt(() => dns.setDefaultResultOrder('x'));
attempt(() => dns.setDefaultResultOrder('ipv4first') ?? dns.promises.getDefaultResultOrder());
console.log(dns.NOTFOUND, dns.EOF, dns.promises === require('node:dns/promises'));

const resolver = new dns.Resolver();
for (const servers of [
  ['127.0.0.1:53', '[::1]:54', '0::1', '127.0.0.2:55'],
  ['x'],
  [1],
  'x',
  ['127.0.0.1:99999'],
  [],
]) {
  attempt(() => resolver.setServers(servers) ?? resolver.getServers());
}
for (const args of [['x'], ['::1', '::1'], [1], ['::1', '127.0.0.1']])
  attempt(() => resolver.setLocalAddress(...args));
for (const options of [{ timeout: -2 }, { tries: 0 }, { maxTimeout: -1 }])
  attempt(() => new dns.Resolver(options));
attempt(() => resolver.resolve('localhost', 'X', ignore));
attempt(() => resolver.resolve4(1, ignore));
attempt(() => resolver.resolve4('localhost'));
attempt(() => resolver.reverse('x', ignore));

dns.lookup('::1', { all: true }, console.log);
process.nextTick(console.log, 'a literal is answered before this tick');
dns.lookup('localhost', 4, async (...result) => {
  console.log(result);
  console.log(await promisify(dns.lookup)('127.0.0.1'));
  console.log(await dns.promises.lookup('localhost', { family: 4 }));
  console.log(Object.keys(await dns.promises.lookupService('127.0.0.1', 0)));
});
