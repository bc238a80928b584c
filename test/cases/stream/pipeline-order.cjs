const {
  compose,
  Duplex,
  duplexPair,
  PassThrough,
  pipeline,
  promises,
  Readable,
  Transform,
  Writable,
} = require('node:stream');

const failing = () => new Transform({ transform: (_c, _e, done) => done(new Error('failed')) });
async function* upper(source) {
  for await (const chunk of source) yield String(chunk).toUpperCase();
}

require('./scenario.cjs')({
  'the callback waits for every close'(log, watch) {
    pipeline(watch('r', Readable.from(['a', 'b', 'c'])), watch('t', failing()), log);
  },
  'functions as stages'(log) {
    pipeline(['a', 'b'], upper, (source) => Array.fromAsync(source), log);
  },
  'an abort carries its reason'(log) {
    const options = { signal: AbortSignal.abort('why') };
    promises
      .pipeline(new PassThrough(), new PassThrough(), options)
      .catch((error) => log(error, error.cause));
  },
  'a destroyed stage is refused'(log) {
    promises.pipeline(new PassThrough(), new PassThrough().destroy()).catch(log);
  },
  'compose passes data on'(log, watch) {
    watch('c', compose(new PassThrough(), new PassThrough())).on('data', log).end('a');
  },
  'compose fails with a waiting generator'(_log, watch) {
    watch('c', compose(failing(), upper)).write('a');
  },
  'one side of a pair of streams takes the other down'(_log, watch) {
    const readable = new Readable({ read() {} });
    watch('d', Duplex.from({ readable, writable: watch('w', new Writable()) }));
    readable.destroy(new Error('gone'));
  },
  duplexPair(log, watch) {
    const [left, right] = duplexPair();
    watch('right', right).on('data', (chunk) => right.end(`${chunk}!`));
    watch('left', left).on('data', log).end('a');
  },
});
