const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');
const tls = require('node:tls');
const {
  ca,
  closed,
  collect,
  connect,
  dial,
  echo,
  exchange,
  host,
  identity,
  listen,
  run,
  serve,
} = require('./support.cjs');

// Each side hears of a write before that write has returned.
function eagerPair() {
  const sides = [1, 0].map(
    (other) =>
      new Duplex({
        read() {},
        write(chunk, _encoding, done) {
          sides[other].push(chunk);
          done();
        },
        final(done) {
          sides[other].push(null);
          done();
        },
      }),
  );
  return sides;
}

const accept = (stream) => new tls.TLSSocket(stream, { isServer: true, ...identity('server') });

async function echoesEverySize(socket) {
  const received = collect(socket);
  const chunks = [0, 1, 100, 16383, 16384, 16385, 50000, 131072, 131073, 900001].flatMap((size) => [
    Buffer.alloc(size, `${size}abc`),
    'é€x'.repeat(size / 3),
  ]);
  for (const chunk of chunks) await new Promise((resolve) => socket.write(chunk, resolve));
  socket.cork();
  for (const chunk of chunks) socket.write(chunk);
  socket.end();
  const sent = Buffer.concat([...chunks, ...chunks].map((chunk) => Buffer.from(chunk)));
  assert((await received).equals(sent));
  assert.deepEqual([socket.bytesRead, socket.bytesWritten], [sent.length, sent.length]);
}

run({
  async 'data survives a socket, small records, a Duplex and TLS within TLS'() {
    const server = await serve();
    await echoesEverySize(dial(server));
    const fragmented = dial(server);
    assert(fragmented.setMaxSendFragment(512));
    await echoesEverySize(fragmented);
    const [near, far] = eagerPair();
    echo(accept(far));
    await echoesEverySize(tls.connect({ socket: near, ca }));
    const tunnel = await serve({}, (outer) => server.emit('connection', outer));
    await echoesEverySize(tls.connect({ socket: dial(tunnel), ca }));
  },

  async 'a peer that does not read holds the writer back'() {
    const server = await serve({}, () => {});
    const [socket, [peer]] = await Promise.all([connect(server), once(server, 'secureConnection')]);
    const size = 48 << 20;
    socket.end(Buffer.alloc(size));
    for (let i = 0; i < 200; i++) await turn();
    assert.equal(socket.writableFinished, false);
    assert(peer.readableLength < 1 << 20);
    let count = 0;
    await once(
      peer.on('data', (chunk) => {
        count += chunk.length;
      }),
      'end',
    );
    assert.equal(count, size);
    await closed(socket.resume());
  },

  async 'a half-closed connection still carries the answer'() {
    for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
      const server = await serve({ allowHalfOpen: true, maxVersion }, async (socket) => {
        const request = await collect(socket);
        await turn();
        socket.end(`${request}!`);
      });
      assert.equal(await exchange(dial(server)), 'ping!');
    }
  },

  async 'a socket is upgraded after plain text, whatever listeners it has'() {
    const server = await listen(
      net.createServer((plain) => {
        plain.once('data', () => {
          plain.write('go');
          echo(accept(plain));
        });
      }),
    );
    const plain = net.connect(server.address().port, host).setEncoding('utf8');
    const heard = [];
    plain.on('data', (text) => heard.push(text)).write('STARTTLS');
    await once(plain, 'data');
    const socket = tls.connect({ socket: plain, ca });
    assert.equal(socket.remotePort, server.address().port);
    assert.equal(await exchange(socket), 'ping');
    assert.deepEqual(heard, ['go']);
  },

  async 'bytes that were read and put back are part of the handshake'() {
    const server = await serve();
    const front = await listen(
      net.createServer((plain) => {
        plain.once('data', (hello) => {
          plain.pause().unshift(hello);
          server.emit('connection', plain);
        });
      }),
    );
    assert.equal(await exchange(dial(front)), 'ping');
  },

  async 'garbage, a hang-up, a reset or silence ends one connection'() {
    const server = await serve();
    const impatient = await serve({ handshakeTimeout: 20 });
    for (const [target, act, code] of [
      [server, (plain) => plain.write('GET / HTTP/1.1\r\n\r\n'), 'ERR_SSL_HTTP_REQUEST'],
      [server, (plain) => plain.end(Buffer.of(22, 3, 1, 0, 50, 1)), 'ECONNRESET'],
      [server, (plain) => plain.resetAndDestroy(), 'ECONNRESET'],
      [impatient, () => {}, 'ERR_TLS_HANDSHAKE_TIMEOUT'],
    ]) {
      const plain = net.connect(target.address().port, host, () => act(plain));
      const [[error]] = await Promise.all([
        once(target, 'tlsClientError'),
        closed(plain.on('error', () => {}).resume()),
      ]);
      assert.equal(error.code, code);
    }
    assert.equal(await exchange(dial(server)), 'ping');
  },

  async 'a callback that throws at a hello ends one connection'() {
    const failure = new Error('no such host');
    const server = await serve({
      SNICallback() {
        throw failure;
      },
    });
    const socket = dial(server, { servername: 'localhost' }).on('error', () => {});
    const [[error]] = await Promise.all([once(server, 'tlsClientError'), closed(socket)]);
    assert.equal(error, failure);
  },

  async 'an altered record is an error, and is not delivered'() {
    const [near, far] = eagerPair();
    const peer = accept(far).on('data', assert.fail);
    const socket = tls.connect({ socket: near, ca }).on('error', () => {});
    await once(peer, 'secure');
    far.push(Buffer.concat([Buffer.of(23, 3, 3, 0, 40), Buffer.alloc(40)]));
    await assert.rejects(once(peer, 'close'), { code: /BAD_RECORD_MAC/ });
    socket.destroy();
  },

  async 'any callback may use or destroy its socket'() {
    const meddle = (socket) => {
      for (let i = 0; i < 2; i++) {
        socket.getPeerCertificate(true);
        socket.getSession();
        socket.getCipher();
        socket.write('x');
        socket.destroy();
      }
    };
    const attempts = [
      [
        {
          SNICallback(_name, done) {
            meddle(this);
            done();
            done();
          },
        },
      ],
      [
        {
          ALPNCallback() {
            meddle(this);
            return 'a';
          },
        },
      ],
      ...['connect', 'keylog', 'secure', 'secureConnect', 'session', 'data'].map((name) => [
        {},
        name,
      ]),
    ];
    for (const [options, event] of attempts) {
      const socket = dial(await serve(options), { servername: 'localhost', ALPNProtocols: ['a'] });
      if (event) socket.on(event, () => meddle(socket));
      socket.on('error', () => {}).write('ping');
      await closed(socket.resume());
    }
    const socket = dial(await serve(), { checkServerIdentity: () => meddle(socket) });
    await closed(socket.on('secureConnect', assert.fail));
  },

  async 'a write whose memory is taken away while it waits fails'() {
    for (const take of [(memory) => memory.transfer(), (memory) => memory.resize(0)]) {
      const socket = dial(await serve()).on('error', () => {});
      const memory = new ArrayBuffer(100, { maxByteLength: 100 });
      await once(socket, 'connect');
      // It has to wait for the handshake.
      const written = new Promise((resolve) => socket.write(Buffer.from(memory, 0, 100), resolve));
      take(memory);
      assert.equal((await written)?.code, 'ECANCELED');
      socket.destroy();
    }
  },

  async 'a setter that swallows a write does not stall the loop'() {
    const socket = (await connect(await serve())).on('error', () => {});
    const set = () => delete Array.prototype[0];
    Object.defineProperty(Array.prototype, 0, { configurable: true, set });
    try {
      socket._handle.write(['a']);
    } finally {
      set();
    }
    await turn();
    await turn();
    socket.destroy();
  },
});
