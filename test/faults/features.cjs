// Uses each feature for the first time while something is lacking, and then again when it is not.
// Usage: features.cjs descriptors|folder|nothing [SPARE DESCRIPTORS]

const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { promisify } = require('node:util');

const HOST = '127.0.0.1';
const [lack, spare = 0] = process.argv.slice(2);
const fixture = (name) => `${__dirname}/fixtures/${name}`;
const text = (stream) => require('node:stream/consumers').text(stream);
const LARGE = 'ąb😀'.repeat(40_000);

async function serve(server, use) {
  await once(server.listen(0, HOST), 'listening');
  try {
    assert.equal(await use(server.address().port), LARGE);
  } catch (error) {
    // With no descriptor for a connection, the server can only drop it.
    const isDropped = ['ECONNRESET', 'EPIPE'].includes(error.code) || error.actual === '';
    if (!isDropped) throw error;
    return 'dropped';
  } finally {
    await once(server.close(), 'close');
  }
}

async function roundTrip(pack, unpack) {
  const zlib = require('node:zlib');
  assert.equal(`${zlib[unpack](await promisify(zlib[pack])('text'))}`, 'text');
}

async function forked(serialization) {
  const options = { serialization, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] };
  const child = require('node:child_process').fork(fixture('echo.cjs'), options);
  await once(child, 'spawn');
  const closed = once(child, 'close');
  child.send(LARGE);
  const [reply] = await Promise.race([once(child, 'message'), closed]);
  await closed;
  if (reply !== LARGE) return 'child failed';
}

const FEATURES = {
  readFileSync: () => assert.match(fs.readFileSync(__filename, 'utf8'), /the end\n$/),
  readFile: async () => assert.match(await fs.promises.readFile(__filename, 'utf8'), /the end\n$/),
  readStream: async () => assert.match(await text(fs.createReadStream(__filename)), /the end\n$/),
  readdir: () =>
    assert.ok(fs.readdirSync(__dirname, { recursive: true }).includes('fixtures/a.mjs')),
  opendir: async () => (await fs.promises.opendir(__dirname)).close(),
  watch: () => fs.watch(__dirname).close(),
  require: () => assert.equal(require(fixture('b.cjs')), 'b'),
  import: async () => assert.equal((await import(fixture('a.mjs'))).default, 'a'),
  hash: () => assert.equal(require('node:crypto').hash('md5', '').slice(0, 4), 'd41d'),
  random: async () => assert.equal(crypto.randomUUID().length, 36),
  tls: () => assert.ok(require('node:tls').createSecureContext()),
  trust: () => assert.equal(require('node:tls').getCACertificates('extra').length, 1),
  gzip: () => roundTrip('gzip', 'gunzipSync'),
  brotli: () => roundTrip('brotliCompress', 'brotliDecompressSync'),
  zstd: () => roundTrip('zstdCompress', 'zstdDecompressSync'),
  resolver: () => new (require('node:dns').Resolver)().setServers([HOST]),
  intl: () => assert.equal(new Intl.NumberFormat('de').format(1.5), '1,5'),
  signal: () => void process.on('SIGHUP', () => {}).removeAllListeners('SIGHUP'),
  timeout: () => void require('node:vm').runInThisContext('1', { timeout: 60_000 }),
  garbage: () => void Array.from({ length: 300_000 }, (_, i) => ({ i })),
  async udp() {
    const socket = require('node:dgram').createSocket('udp4');
    await once(socket.bind(0, HOST), 'listening').finally(() => socket.close());
  },
  tcp() {
    const net = require('node:net');
    const server = net.createServer((socket) => socket.on('error', () => {}).pipe(socket));
    return serve(server, (port) => text(net.connect(port, HOST).end(LARGE)));
  },
  http() {
    const http = require('node:http');
    const server = http.createServer((request, response) => request.pipe(response));
    return serve(server, async (port) => {
      const request = http.request({ host: HOST, port, method: 'PUT', agent: false }).end(LARGE);
      return text((await once(request, 'response'))[0]);
    });
  },
  async execFile() {
    const run = promisify(require('node:child_process').execFile)('cat');
    run.child.stdin?.on('error', () => {}).end(LARGE);
    assert.equal((await run).stdout, LARGE);
  },
  execFileSync() {
    const output = require('node:child_process').execFileSync('cat', { input: LARGE });
    assert.equal(`${output}`, LARGE);
  },
  fork: () => forked('json'),
  forkAdvanced: () => forked('advanced'),
  async worker() {
    const worker = new (require('node:worker_threads').Worker)(fixture('b.cjs'));
    assert.deepEqual(await once(worker, 'exit'), [0]);
  },
};

// Each gives the way to end the lack.
const LACKS = {
  nothing: () => () => {},
  descriptors() {
    const held = [];
    assert.throws(() => {
      for (;;) held.push(fs.openSync('/dev/null'));
    });
    for (const fd of held.splice(0, spare)) fs.closeSync(fd);
    return () => held.forEach((fd) => void fs.closeSync(fd));
  },
  folder() {
    const home = process.cwd();
    process.chdir(fs.mkdtempSync('doomed'));
    fs.rmdirSync(fs.realpathSync.native('.'));
    return () => process.chdir(home);
  },
};

require('./attempts.cjs')(FEATURES, async (run) => {
  const relieve = LACKS[lack]();
  const first = await run();
  relieve();
  if (first === 'done' || lack === 'nothing') return first;
  const second = await run();
  return second === 'done' ? first : `${first}, and then ${second}`;
});
// the end
