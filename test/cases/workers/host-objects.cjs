const { BlockList, SocketAddress } = require('node:net');
const { receiveMessageOnPort } = require('node:worker_threads');

const { port1, port2 } = new MessageChannel();
function send(value) {
  port1.postMessage(value);
  return receiveMessageOnPort(port2).message;
}

const list = new BlockList();
list.addSubnet('10.0.0.0', 8);
list.addRange('::1', '::5', 'ipv6');
const copy = send(list);
console.log(copy.check('10.1.2.3'), copy.check('::3', 'ipv6'), copy.check('11.0.0.0'));
console.log(send(new SocketAddress({ address: '::1', family: 'ipv6', port: 80 })));

const blob = send(new Blob(['abcdef']).slice(2, 4, 'text/plain'));
blob.text().then((text) => console.log(text, blob.type));

try {
  send(new MessageEvent('message'));
} catch (error) {
  console.log(error.name, error.message);
}
