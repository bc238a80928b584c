// A DNS server on loopback, for UDP and TCP. A name's first label picks how it behaves.
const dgram = require('node:dgram');
const net = require('node:net');

const u16 = (value) => Buffer.from([value >> 8, value]);
const u32 = (value) => Buffer.concat([u16(value >>> 16), u16(value)]);
const text = (value) => Buffer.from(String.fromCharCode(value.length) + value, 'latin1');
const name = (value) => Buffer.concat([...value.split('.'), ''].map(text));

const RECORDS = [
  [1, Buffer.from([192, 0, 2, 1])],
  [1, Buffer.from([192, 0, 2, 2])],
  [28, Buffer.from('20010db8000000000000000000000001', 'hex')],
  [15, u16(10), name('mail.example.test')],
  [2, name('ns.example.test')],
  [16, text('one'), text('two\0\xe9')],
  [16, text('')],
  [33, u16(1), u16(2), u16(8080), name('service.example.test')],
  [35, u16(3), u16(4), text('s'), text('SIP+D2U'), text(''), name('sip.example.test')],
  [12, name('host.example.test')],
  [6, name('ns.example.test'), name('admin.example.test'), ...[4e9, 2, 3, 4, 5].map(u32)],
  [52, Buffer.from([3, 1, 1, 0xab, 0xcd])],
  [257, Buffer.from([128]), text('issue'), Buffer.from('ca.example.test')],
];
const FAILURES = { formerr: 1, servfail: 2, missing: 3, refused: 5 };

function answer(query, isTcp) {
  const end = query.indexOf(0, 12) + 5;
  const label = query.toString('latin1', 13, 13 + query[12]).toLowerCase();
  const type = query.readUInt16BE(end - 4);
  if (label === 'silent') return undefined;
  const isCut = label === 'long' && !isTcp;
  let records = RECORDS.filter(([code]) => code === type || (type === 255 && code !== 52));
  if (label === 'alias') records = [[5, name('target.example.test')]];
  if (label === 'empty' || label in FAILURES || isCut) records = [];
  if (label === 'broken') records = [[1, Buffer.from([1])]];
  const flags = 0x8180 | (FAILURES[label] ?? 0) | (isCut ? 0x200 : 0);
  return Buffer.concat([
    query.subarray(0, 2),
    ...[flags, 1, records.length, 0, 0].map(u16),
    query.subarray(12, end),
    ...records.flatMap(([code, ...fields]) => {
      const data = Buffer.concat(fields);
      return [u16(0xc00c), u16(code), u16(1), u32(60), u16(data.length), data];
    }),
  ]);
}

// Resolves with the address for `setServers`. The server does not hold the process open.
module.exports = async function start() {
  const tcp = net.createServer((peer) =>
    peer
      .on('error', () => {})
      .on('data', (framed) => {
        const reply = answer(framed.subarray(2), true);
        peer.write(Buffer.concat([u16(reply.length), reply]));
      }),
  );
  await new Promise((resolve) => tcp.unref().listen(0, '127.0.0.1', resolve));
  const { port } = tcp.address();
  const udp = dgram.createSocket('udp4', (query, from) => {
    const reply = answer(query, false);
    if (reply) udp.send(reply, from.port, from.address);
  });
  const isTaken = await new Promise((resolve) =>
    udp.unref().on('error', resolve).bind(port, '127.0.0.1', resolve),
  );
  return isTaken ? start() : `127.0.0.1:${port}`;
};
