const { Duplex, finished, Transform, Writable } = require('node:stream');

const write = (_chunk, _encoding, done) => done();
const writeLater = (_chunk, _encoding, done) => setImmediate(done);

require('./scenario.cjs')({
  'a synchronous write needs no drain'(log, watch) {
    const stream = watch('w', new Writable({ highWaterMark: 1, write }));
    log(stream.write('abc'), stream.write(Buffer.from('abc')));
    stream.end();
  },
  'callbacks get null'(log, watch) {
    const stream = watch('w', new Writable({ highWaterMark: 1, write: writeLater }));
    log(stream.write('a', log));
    stream.end('b', log);
  },
  'objects have no encoding'(log, watch) {
    const note = (_chunk, encoding, done) => done(void log(encoding));
    const stream = watch('w', new Writable({ objectMode: true, write: note }));
    stream.write(1);
    stream.write(2, log);
    stream.end(3);
  },
  'any view is a chunk'(log) {
    const stream = new Writable({
      write: (chunk, _, done) => done(void log(chunk.toString('hex'))),
    });
    stream.write(new Uint16Array([1, 2]));
    stream.write(new DataView(new Uint8Array([1, 2, 3]).buffer, 1));
  },
  'writes wait for construct'(log, watch) {
    const construct = (done) => done();
    watch('w', new Writable({ construct, write })).end('a', log);
  },
  'final fails at once'(log, watch) {
    watch('w', new Writable({ write, final: (done) => done(new Error('final')) })).end('a', log);
  },
  'finished after destroy'(log, watch) {
    finished(watch('w', new Writable()).destroy(new Error('gone')), log);
  },
  'finished waits for a callback'(log, watch) {
    finished(watch('w', new Writable({ objectMode: true, autoDestroy: false, write })).end(1), log);
  },
  'a destroyed duplex fails its waiting writes'(log, watch) {
    const stream = watch('d', new Duplex({ write }));
    stream.cork();
    stream.write('a', log);
    stream.destroy();
  },
  'a transform ends its own output'(log, watch) {
    const transform = function (_chunk, _encoding, done) {
      this.push(null);
      done();
    };
    watch('t', new Transform({ transform })).resume().end('a', log);
  },
  asyncDispose(log, watch) {
    watch('w', new Writable({ write }))[Symbol.asyncDispose]().then(log);
  },
});
