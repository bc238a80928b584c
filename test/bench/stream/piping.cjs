// Moves chunks from a source to a sink by one of the ways that streams offer.
const { PassThrough, Readable, Transform, Writable } = require('node:stream');
const { finished, pipeline } = require('node:stream/promises');

const [way, kind, count] = process.argv.slice(2);
const objectMode = kind === 'objects';
const chunk = objectMode ? { length: 1 } : Buffer.alloc(1024);
let received = 0;

function source(left) {
  return new Readable({
    objectMode,
    read() {
      this.push(left-- > 0 ? chunk : null);
    },
  });
}

function sink() {
  return new Writable({
    objectMode,
    write({ length }, _encoding, done) {
      received += length;
      done();
    },
  });
}

const transform = () =>
  new Transform({ objectMode, transform: (data, _, done) => done(null, data) });

const WAYS = {
  pipe: (total) => finished(source(total).pipe(sink())),
  transforms: (total) =>
    pipeline(source(total), transform(), new PassThrough({ objectMode }), sink()),
  async iterate(total) {
    for await (const { length } of source(total)) received += length;
  },
  async short(total) {
    for (let i = 0; i < total; i++) await pipeline(source(3), transform(), sink());
  },
};

WAYS[way](Number(count)).then(() => console.log(received));
