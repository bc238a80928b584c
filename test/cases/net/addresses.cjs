const { BlockList, SocketAddress, isIP } = require('node:net');
const { attempt } = require('./helpers.cjs');

console.log(
  [
    '1.2.3.4',
    '01.2.3.4',
    '1.2.3',
    '1.2.3.256',
    '1.2.3.4\0',
    '1.2.3.4%lo',
    '::',
    '1::2::3',
    '::ffff:1.2.3.4',
    'fe80::1%eth0.1',
    'fe80::1%',
    '::1%a@',
    '00001::',
    '1:2:3:4:5:6:7::',
    '',
    null,
    { toString: () => '::1' },
  ]
    .map(isIP)
    .join(),
);
for (const options of [
  undefined,
  { family: 'IPv6', address: '0:0::1', port: 5, flowlabel: 7 },
  { address: 'x' },
  { family: 4 },
  { port: -1 },
  null,
]) {
  attempt(() => new SocketAddress(options));
}
for (const text of ['1.2.3.4:81', '[1::2]:3', '0x7f.1', 'name:1', ''])
  attempt(() => SocketAddress.parse(text));

const list = new BlockList();
list.addSubnet('192.0.2.130', 25);
list.addRange('10.0.0.5', '10.0.1.5');
list.addCIDRs(['2001:db8::/33']);
list.addAddress(new SocketAddress({ address: '10.9.9.9' }));
console.log(list, list.size, BlockList.isBlockList(list), BlockList.isBlockList({}));
const copy = new BlockList();
copy.fromJSON(JSON.stringify(list));
for (const each of [list, copy]) {
  console.log(
    [
      '192.0.2.127',
      '192.0.2.128',
      '192.0.2.255',
      '10.0.0.4',
      '10.0.1.5',
      '10.0.1.6',
      '10.9.9.9',
      'x',
      '2001:db8::',
    ]
      .map((ip) => +each.check(ip))
      .join(),
  );
  console.log(
    ['::ffff:10.9.9.9', '::10.9.9.9', '2001:db8:7fff::', '2001:db8:8000::']
      .map((ip) => +each.check(ip, 'ipv6'))
      .join(),
  );
}
list.removeAddress('10.9.9.9');
list.removeRange('10.0.0.5', '10.0.1.5');
list.removeCIDR('2001:db8::/33');
console.log(list.rules, copy.clear(), copy.rules);
for (const cidr of ['1.1.1.1', '1.1.1.1/33', '1.1.1.1/x', 'x/3']) attempt(() => list.addCIDR(cidr));
attempt(() => list.addRange('1.1.1.2', '1.1.1.1'));
attempt(() => list.check(1));
attempt(() => list.fromJSON([1]));
