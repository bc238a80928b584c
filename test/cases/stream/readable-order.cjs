const { Readable, Writable } = require('node:stream');

const source = (chunks, options) =>
  new Readable({
    ...options,
    read() {
      this.push(chunks.shift() ?? null);
    },
  });

require('./scenario.cjs')({
  'read gives a chunk at a time, or the size asked'(log) {
    const stream = new Readable({ read() {} });
    for (const chunk of ['ab', 'cd', 'ef', 'gh', 'ij', 'kl']) stream.push(chunk);
    stream.unshift('z');
    log(
      stream.read(),
      stream.read(1),
      stream.read(4),
      stream.read(),
      stream.read(9),
      stream.read(6),
    );
  },
  'text is joined'(log) {
    const stream = new Readable({ encoding: 'utf8', read() {} });
    for (const byte of Buffer.from('añb日本')) stream.push(Buffer.of(byte));
    log(stream.read(2), stream.read());
  },
  'a long queue keeps its order'(log) {
    const stream = new Readable({ objectMode: true, read() {} });
    for (let round = 0; round < 2; round++) {
      for (let i = 0; i < 3000; i++) stream.push(i);
      log(Array.from({ length: 3000 }, () => stream.read()).every((value, i) => value === i));
    }
  },
  'end waits for resume'(log, watch) {
    const stream = watch('r', source(['a']));
    stream.on('data', () => {
      stream.pause();
      setImmediate(() => log('resume', !stream.resume()));
    });
  },
  'a replaced emit sees data'(log) {
    const stream = source(['a', 'b', 'c']).on('data', log);
    stream.emit = (name, ...args) => {
      if (name === 'data') log(name);
      return Readable.prototype.emit.call(stream, name, ...args);
    };
  },
  'a destroyed stream does not pause'(log) {
    source([])
      .on('pause', () => log('pause'))
      .on('resume', () => log('resume'))
      .destroy()
      .pause()
      .resume();
  },
  async 'construct with no buffer'(log) {
    log(
      await source(['a', 'b'], {
        highWaterMark: 0,
        construct: (done) => setImmediate(done),
      }).toArray(),
    );
  },
  'one failed destination leaves the other flowing'(log) {
    const stream = source(['a', 'b', 'c']);
    stream
      .pipe(new Writable({ write: (_c, _e, done) => done(new Error('full')) }))
      .on('error', log);
    stream.pipe(new Writable({ write: (chunk, _e, done) => done(void log(chunk)) }));
  },
  'a throwing write destroys the destination'(_log, watch) {
    Readable.from([{}]).pipe(watch('w', new Writable()));
  },
  async 'next can be called ahead'(log, watch) {
    const iterator = watch(
      'r',
      source([1, Promise.resolve(2), 3], { objectMode: true }),
    ).iterator();
    const calls = [iterator.next(), iterator.next(), iterator.return(9), iterator.next()];
    log(JSON.stringify(await Promise.all(calls)));
  },
  async 'break can keep the stream'(log) {
    const stream = Readable.from([1, 2, 3]);
    for await (const _ of stream.iterator({ destroyOnReturn: false })) break;
    log(await stream.map((value) => value * 2).toArray());
  },
});
