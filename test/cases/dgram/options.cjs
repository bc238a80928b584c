const dgram = require('node:dgram');
const { HOST, attempt } = require('../net/helpers.cjs');

for (const options of ['x', { type: 'udp4', lookup: 1 }, { type: 'udp4', recvBufferSize: 'a' }])
  attempt(() => dgram.createSocket(options));

const socket = dgram.createSocket('udp4');
for (const name of ['listening', 'connect', 'close']) socket.on(name, () => console.log(name));
const each = (...calls) => {
  for (const [method, ...args] of calls) attempt(() => socket[method](...args));
};
each(
  ['address'],
  ['getRecvBufferSize'],
  ['setTTL', 3],
  ['bindSync', { address: 'localhost' }],
  ['bindSync', { port: -1 }],
);
const { port } = socket.bindSync({ address: HOST });
each(
  ['bind'],
  ['remoteAddress'],
  ['disconnect'],
  ['connect', 0],
  ['connectSync', port],
  ['connect', port],
  ['send', 'a', 0, 1, port],
  ['disconnect'],
  ['send', 1, port],
  ['send', [1], port],
  ['send', 'a', 3, 1, port],
  ['send', 'a', 0, 4, port],
  ['send', 'a', port, 3],
  ['send', 'a'],
  ['sendto', 'a'],
  ['setTTL', 9],
  ['setTTL', 1000],
  ['setTTL', 'a'],
  ['setMulticastTTL', 2],
  ['setMulticastLoopback', true],
  ['setBroadcast', true],
  ['setMulticastInterface', 'x'],
  ['addMembership'],
  ['addMembership', 'x'],
  ['dropSourceSpecificMembership', 1],
  ['dropSourceSpecificMembership', 'a', 'b'],
  ['setRecvBufferSize', -1],
  ['setSendBufferSize', 2 ** 31],
  ['setSendBufferSize', 10_000],
  ['getSendBufferSize'],
  ['getSendQueueSize'],
  ['getSendQueueCount'],
);
setImmediate(() => {
  socket.close();
  each(['close'], ['address'], ['send', 'a', port]);
});
