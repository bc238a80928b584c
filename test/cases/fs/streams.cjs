const { once } = require('node:events');
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { check } = require('./sandbox.cjs');

function eventsOf(stream) {
  const seen = [];
  for (const event of ['open', 'ready', 'end', 'finish']) stream.on(event, () => seen.push(event));
  stream.on('error', (error) => seen.push(error.code ?? error.message));
  return new Promise((resolve) => stream.on('close', () => resolve([...seen, stream.fd])));
}

(async () => {
  for (const options of [
    { highWaterMark: 4 },
    { start: 2, end: 4 },
    { end: 0 },
    { start: 99 },
    { start: 3, end: 1 },
    { start: -1 },
    { fd: 'x' },
  ]) {
    await check(JSON.stringify(options), () =>
      fs.createReadStream('file', { encoding: 'utf8', ...options }).toArray(),
    );
  }
  await check('read', () => eventsOf(fs.createReadStream('file').resume()));
  await check('folder', () => eventsOf(fs.createReadStream('dir').resume()));
  await check('destroyed at once', () => eventsOf(fs.createReadStream('file').destroy()));
  await check('write', () =>
    eventsOf(fs.createWriteStream('file', { flags: 'r+', start: 6 }).end('W')),
  );
  await check('full', () => eventsOf(fs.createWriteStream('/dev/full').end('x')));

  const data = Buffer.alloc(1e6, 'a longer pattern');
  fs.writeFileSync('large', data);
  await pipeline(fs.createReadStream('large'), fs.createWriteStream('copy', { flush: true }));
  await check('piped', () => fs.readFileSync('copy').equals(data));

  await check('short writes', async () => {
    const write = (fd, buffer, offset, _length, position, done) =>
      fs.write(fd, buffer, offset, 1, position, done);
    const writer = fs.createWriteStream('new', { start: 0, fs: { ...fs, write, writev: null } });
    await new Promise((resolve) => writer.write('one ', resolve));
    for (const word of ['two ', 'three ', 'four']) writer.write(word);
    await once(writer.end(), 'close');
    return [writer.bytesWritten, fs.readFileSync('new', 'utf8')];
  });

  await check('kept open', async () => {
    const reader = fs.createReadStream('file', { autoClose: false });
    await once(reader.resume(), 'end');
    const { size } = fs.fstatSync(reader.fd);
    await once(reader.destroy(), 'close');
    return size;
  });

  // As graceful-fs does.
  function Patient(...args) {
    fs.ReadStream.apply(this, args);
  }
  Patient.prototype = Object.create(fs.ReadStream.prototype);
  Patient.prototype.open = function () {
    fs.open(this.path, this.flags, this.mode, (error, fd) => {
      this.fd = fd ?? null;
      this.emit(error ? 'error' : 'open', error ?? fd);
    });
  };
  await check('subclass', () => new Patient('file', 'utf8').toArray());
  await check('subclass fails', () => eventsOf(new Patient('missing')));

  const calls = [];
  for (const name of ['open', 'read', 'close']) {
    const original = fs[name];
    fs[name] = (...args) => {
      calls.push(name);
      original(...args);
    };
  }
  await eventsOf(fs.createReadStream('file').resume());
  await check('patched', () => calls);
})();
