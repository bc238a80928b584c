// The areas that only compute.

const { keep } = require('../safety.cjs');
const { bytes, own } = require('../scene.cjs');

const ENCODINGS = ['utf8', 'ucs2', 'latin1', 'hex', 'base64', 'base64url', 'ascii'];
const CHARSETS = ['utf-8', 'utf-16be', 'shift_jis', 'gb18030', 'iso-2022-jp', 'koi8-r'];

exports.buffer = () => ({
  live: { bytes: () => bytes(), blob: () => new Blob([bytes(), 'a']) },
  recipes: {
    'bytes.(copy|compare)': () => [bytes(), 1, 2, 90, 95],
    'bytes.(fill|write)': (_, random) => ['aa', 1, 90, random.pick(ENCODINGS)],
    'bytes.fill': () => [bytes(70), 1, 90],
    'bytes.(indexOf|lastIndexOf|includes)': (_, random) => [bytes(40), 3, random.pick(ENCODINGS)],
    'bytes.toString': (_, random) => [random.pick(ENCODINGS), 1, 90],
    'bytes.\\w+Write': () => ['aaaa', 1, 90],
    'bytes.(\\w+Slice|slice|subarray)': () => [1, 90],
    'buffer.Buffer.concat': () => [[bytes(), bytes()], 150],
    'buffer.Buffer.alloc': () => [200, bytes(), 'utf8'],
    'buffer.Buffer.copyBytesFrom': () => [bytes(), 1, 90],
    'buffer.transcode': (_, random) => [bytes(), random.pick(ENCODINGS), random.pick(ENCODINGS)],
    'buffer.Blob': () => [[bytes(), 'a', bytes()], { type: 'a', endings: 'native' }],
  },
});

exports.util = () => ({
  live: Object.fromEntries(
    CHARSETS.map((name) => [`decoder-${name}`, () => new TextDecoder(name)]),
  ),
  recipes: {
    'decoder-.*decode': () => [Buffer.alloc(97, '\x81\x30é'), { stream: true }],
    'util.TextDecoder': (_, random) => [random.pick(CHARSETS), { fatal: true }],
    'util.TextEncoder#.encodeInto': () => ['é€a', bytes()],
    'util.inspect': () => [{ a: [new Map([[1, 2]]), bytes()] }, { showProxy: true, getters: true }],
    'util.format': () => ['%s %d %j %o %O %i', 'a', 1, {}, {}, {}, 1],
    'util.getCallSites': () => [5, { sourceMap: true }],
  },
});

exports.v8 = () => {
  const v8 = require('node:v8');
  const value = () => ({ a: [1, bytes()], b: new Map([[1, new ArrayBuffer(8)]]), c: 'é' });
  // The object that `v8.serialize` uses, which a patched method can keep past the call.
  const keptFrom = (Class, method, use) => () => {
    let kept;
    Class.prototype[method] = function (...args) {
      kept = this;
      delete Class.prototype[method];
      return this[method](...args);
    };
    use();
    return kept;
  };
  return {
    live: {
      serializer: () => new v8.DefaultSerializer(),
      deserializer() {
        const deserializer = new v8.DefaultDeserializer(v8.serialize(value()));
        deserializer.readHeader();
        return deserializer;
      },
      spentSerializer: keptFrom(v8.DefaultSerializer, 'writeHeader', () => v8.serialize(1)),
      spentDeserializer: keptFrom(v8.DefaultDeserializer, 'readHeader', () =>
        v8.deserialize(v8.serialize(1)),
      ),
    },
    recipes: {
      'v8.serialize|serializer.writeValue': () => [value()],
      'v8.(deserialize|\\w*Deserializer)': () => [v8.serialize(value())],
      '\\w+.transferArrayBuffer': () => [1, new ArrayBuffer(8)],
    },
  };
};

exports.vm = () => {
  const vm = require('node:vm');
  const CODE = 'var b = a; a = 1; delete a; Object.keys(this); this[0] = b; import("a"); throw b';
  const script = () => new vm.Script(CODE);
  const context = vm.createContext({ a: 1 });
  const origin = () => ({ filename: 'a', lineOffset: 1, columnOffset: 1, timeout: 60000 });
  return {
    live: { script },
    recipes: {
      'vm.(Script|createScript)': () => [
        CODE,
        { ...origin(), cachedData: script().createCachedData() },
      ],
      'vm.runInThisContext': () => ['throw 1', origin()],
      'vm.runInContext': () => [CODE, context, origin()],
      'vm.runInNewContext': () => [CODE, { a: 1 }, { microtaskMode: 'afterEvaluate' }],
      'script.runInContext': () => [context, origin()],
      'script.runInNewContext': () => [{ a: 1 }, origin()],
      'vm.compileFunction': () => [
        'return a',
        ['a', 'b'],
        { parsingContext: context, contextExtensions: [{}], produceCachedData: true, ...origin() },
      ],
    },
  };
};

exports.zlib = () => {
  const zlib = require('node:zlib');
  const live = {};
  const recipes = { 'zlib.crc32c?': () => [bytes(), 1], '\\w+.params': () => [1, 0, Function] };
  const options = () => ({ chunkSize: 64, level: 1, dictionary: bytes(), params: { 1: 1 } });
  for (const [packer, unpacker] of [
    ['Deflate', 'Inflate'],
    ['Gzip', 'Unzip'],
    ['BrotliCompress', 'BrotliDecompress'],
    ['ZstdCompress', 'ZstdDecompress'],
  ]) {
    const lower = (name) => name[0].toLowerCase() + name.slice(1);
    const packed = zlib[`${lower(packer)}Sync`](bytes(9000));
    const settings = () => ({ ...options(), params: packer === 'ZstdCompress' ? { 100: 1 } : {} });
    for (const [name, input] of [
      [packer, bytes(9000)],
      [unpacker, packed],
    ]) {
      live[lower(name)] = () => {
        const stream = own(new zlib[name]({ chunkSize: 1024 }).resume());
        stream.write(input.subarray(0, 8));
        return stream;
      };
      recipes[`${lower(name)}.(_?write|end|_transform)`] = () => [
        input.subarray(8),
        'buffer',
        Function,
      ];
      recipes[`${lower(name)}._processChunk`] = () => [input.subarray(8), 2];
      recipes[`zlib.${lower(name)}(Raw)?(Sync)?`] = () => [input, settings(), Function];
      recipes[`zlib.(create)?${name}(Raw)?`] = () => [settings()];
    }
  }
  return { live, recipes };
};

exports.stream = () => {
  const { Duplex, PassThrough, Readable } = require('node:stream');
  return {
    live: {
      through: () => own(new PassThrough()),
      reader: () => new Blob([bytes()]).stream().getReader({ mode: 'byob' }),
      writer: () => new CompressionStream('gzip').writable.getWriter(),
    },
    recipes: {
      'stream.pipeline': () => [Readable.from('a'), new PassThrough(), Function],
      'stream.\\w+.toWeb': () => [Duplex.from(new PassThrough()), {}],
      'reader.read|writer.write': () => [bytes(), { min: 1 }],
    },
  };
};

exports.timers = () => ({
  live: {
    timeout: () => own(setTimeout(() => {}, 1)),
    immediate: () => own(setImmediate(() => {})),
  },
  recipes: { 'timers.set(Timeout|Interval)': () => [Function, 1, keep('a')] },
});

exports.url = () => ({
  live: { address: () => new URL('a://a:a@a/a?a=a#a'), query: () => new URLSearchParams('a=a&b') },
  recipes: { 'url.(URL|URL.\\w+|parse|resolve)': () => ['a?é#a', 'a://a/'] },
});

exports.perf_hooks = () => ({
  live: { histogram: () => require('node:perf_hooks').createHistogram() },
  recipes: { 'perf_hooks.createHistogram': () => [{ lowest: 1, highest: 1000, figures: 2 }] },
});
