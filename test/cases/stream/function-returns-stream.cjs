const { compose, Duplex, PassThrough, Readable, Transform } = require('node:stream');

const shout = () =>
  new Transform({ transform: (chunk, _encoding, done) => done(null, `${chunk}`.toUpperCase()) });

async function show(label, stream) {
  if (stream.writable) stream.end('fed');
  console.log(label, `${await stream.toArray()}`);
}

(async () => {
  await show('compose', compose(shout));
  await show('first', compose(shout, new PassThrough()));
  await show('last', compose(new PassThrough(), shout));
  await show('Duplex.from', Duplex.from(shout));
  const own = shout();
  console.log('same stream', Duplex.from(() => own) === own);
  await show(
    'readable',
    Duplex.from((source) => Readable.from(source)),
  );
  await show(
    'web readable',
    Duplex.from(() => ReadableStream.from(['web'])),
  );
})();
