const net = require('node:net');
const { HOST, attempt, event, listening } = require('./helpers.cjs');

const finding =
  (...addresses) =>
  (_host, options, done) =>
    options.all
      ? done(
          null,
          addresses.map((address) => ({ address, family: net.isIP(address) })),
        )
      : done(null, addresses[0], 4);

for (const options of [
  {},
  { port: -1 },
  { port: true },
  { path: 1 },
  { port: 1, host: 1 },
  { port: 1, lookup: 1 },
  { port: 1, localAddress: 'x' },
  { port: 1, autoSelectFamily: 1 },
  { port: 1, blockList: {} },
  { objectMode: true },
]) {
  attempt(() => net.connect(options));
}

(async () => {
  const server = net.createServer((peer) => peer.on('error', () => {}).pipe(peer));
  const { port } = await listening(server);
  const hide = (text) => String(text).replaceAll(port, 'PORT');
  async function watch(label, options, act = () => {}) {
    const socket = new net.Socket(options);
    const seen = [];
    for (const name of [
      'lookup',
      'connectionAttempt',
      'connectionAttemptFailed',
      'connect',
      'ready',
      'data',
      'error',
    ]) {
      socket.on(name, (first) =>
        seen.push(`${name} ${first?.errors?.join() ?? first ?? ''}`.trim()),
      );
    }
    act(socket.connect({ port, host: 'name.test', ...options }, () => socket.end('!')));
    console.log(
      label,
      await event(socket, 'close'),
      hide(socket.autoSelectFamilyAttemptedAddresses),
    );
    console.log(hide(seen.map((line) => `  ${line}`).join('\n')));
    return socket;
  }

  const again = await watch('literal', { host: HOST });
  await event(again.connect(port, HOST).end('twice'), 'close');
  console.log('reconnected', again.bytesRead);
  const patient = { autoSelectFamilyAttemptTimeout: 60_000 };
  await watch('second address', { ...patient, lookup: finding('127.0.0.2', HOST) });
  await watch('no address', { ...patient, lookup: finding('127.0.0.2', '127.0.0.3') });
  await watch('first only', { autoSelectFamily: false, lookup: finding('127.0.0.2', HOST) });
  await watch('nonsense', { lookup: finding('x') });
  await watch('failed lookup', { lookup: (_host, _options, done) => done(new Error('lost')) });
  const controller = new AbortController();
  await watch('aborted', { host: HOST, signal: controller.signal }, () => controller.abort());
  console.log((await event(new net.Socket({ signal: controller.signal }), 'error')).code);
  await watch('port in use', { host: HOST, localAddress: HOST, localPort: port });
  const blockList = new net.BlockList();
  blockList.addAddress(HOST);
  await watch('blocked', { host: HOST, blockList });
  let written;
  await watch('given up', { host: HOST }, (socket) => {
    written = new Promise((resolve) => socket.write('é', resolve));
    console.log(socket.bytesWritten, socket.pending, socket.readyState);
    socket.destroy();
  });
  console.log((await written).code);
  server.close();
})();
