const dns = require('node:dns');
const { AsyncLocalStorage } = require('node:async_hooks');

const show = (label, promise) =>
  promise.then(
    (value) => console.log(label, value),
    (error) => console.log(label, error.message, { ...error }),
  );

require('./stand_in.cjs')().then(async (server) => {
  const resolver = new dns.promises.Resolver({ timeout: 5000, tries: 1 });
  resolver.setServers([server]);
  for (const type of 'A AAAA MX NS TXT SRV NAPTR PTR SOA TLSA CAA ANY CNAME'.split(' ')) {
    await show(type, resolver.resolve('example.test', type));
    await show(`no ${type}`, resolver.resolve('empty.test', type));
  }
  await show('alias', resolver.resolveCname('alias.test'));
  await show('alias as any', resolver.resolveAny('alias.test'));
  await show('alias as address', resolver.resolve4('alias.test'));
  await show('ttl', resolver.resolve4('example.test', { ttl: true }));
  await show('reverse', resolver.reverse('192.0.2.1'));
  await show('reverse of nonsense', resolver.reverse('x'));
  for (const label of ['long', 'missing', 'servfail', 'refused', 'broken', 'a.', 'bücher']) {
    await show(label, resolver.resolve4(`${label}.test`));
  }
  const many = await Promise.all(
    Array.from({ length: 50 }, () => resolver.resolve6('example.test')),
  );
  console.log(new Set(many.flat()));

  const waiting = resolver.resolve4('silent.test');
  try {
    resolver.setServers([]);
  } catch (error) {
    console.log(error.code);
  }
  resolver.cancel();
  await show('cancelled', waiting);

  const impatient = new dns.promises.Resolver({ timeout: 1, tries: 1 });
  impatient.setServers([server]);
  await show('timeout', impatient.resolveTxt('silent.test'));

  dns.setServers([server]);
  console.log(dns.promises.getServers()[0] === server);
  const storage = new AsyncLocalStorage();
  storage.run('kept', () =>
    dns.resolve('example.test', (...result) => {
      console.log(storage.getStore(), result);
      dns.resolve6('example.test', { ttl: true }, console.log);
    }),
  );
});
