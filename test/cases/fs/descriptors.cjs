const fs = require('node:fs');
const { promisify } = require('node:util');
const { check } = require('./sandbox.cjs');

const fd = fs.openSync('file', 'r+');
const read = (...args) => {
  const buffer = Buffer.alloc(4, '.');
  return [fs.readSync(fd, buffer, ...args), buffer.toString()];
};
const write = (...args) => [fs.writeSync(fd, ...args), fs.readFileSync('file', 'latin1')];

(async () => {
  for (const args of [
    [],
    [1, 2, null],
    [0, 4, 9],
    [0, 4, 6n],
    [{ offset: 3, position: 0 }],
    [0, 0, 0],
    [5, 1, 0],
    [0, -1, 0],
    [0, 1, -2],
    [0, 1, 2n ** 63n],
    ['x'],
  ]) {
    await check(`read ${args}`, () => read(...args));
  }
  const bytes = Buffer.from('ABC');
  for (const args of [
    ['xy', 0],
    ['7a', 1, 'hex'],
    ['7', 1, 'hex'],
    [bytes, 1, 1, 4],
    [bytes, { offset: 2, position: 5 }],
    [bytes, 4],
    [bytes, 1, 3],
    [{}],
  ]) {
    await check(`write ${args}`, () => write(...args));
  }
  await check('promisified', async () => {
    const { bytesRead, buffer } = await promisify(fs.read)(fd, Buffer.alloc(2), 0, 2, 0);
    return [bytesRead, buffer];
  });
  await check('more pieces than one call takes', () =>
    fs.writevSync(fd, Array(3000).fill(bytes), 0),
  );
  const pieces = [Buffer.alloc(2), new Uint8Array(0), Buffer.alloc(3)];
  await check('readv', () => [fs.readvSync(fd, pieces, 1), pieces[0], pieces[2]]);
  await check('not pieces', () => fs.writevSync(fd, ['text']));
  await check('past 4 GiB', () => {
    fs.writeSync(fd, 'far', 2 ** 32);
    return [fs.fstatSync(fd).size, read(0, 4, 2 ** 32)];
  });
  fs.ftruncateSync(fd, 4);

  await check('detached', () => {
    const view = new Uint8Array(8);
    view.buffer.transfer();
    return fs.readSync(fd, view, 0, 4, 0);
  });
  await check('detached in flight', async () => {
    const view = new Uint8Array(4096);
    const reading = promisify(fs.read)(fd, view, 0, 4, 0);
    const moved = view.buffer.transfer();
    return [(await reading).bytesRead, moved.byteLength];
  });
  await check('shrunk in flight', async () => {
    const memory = new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 });
    const writing = promisify(fs.write)(fd, new Uint8Array(memory), 0, 1 << 20, 0);
    memory.resize(0);
    return writing.then(
      () => true,
      (error) => error.code === 'EFAULT',
    );
  });

  await promisify(fs.close)(fd);
  for (const name of ['fstatSync', 'fsyncSync', 'fdatasyncSync', 'ftruncateSync', 'closeSync']) {
    await check(name, () => fs[name](fd));
  }
  await check('negative', () => fs.closeSync(-1));
  fs.read(fd, bytes, (error, count, buffer) => {
    console.log(error.code, count, buffer === bytes);
    fs.writeSync(1, 'in order with console.log\n');
    console.log('end');
  });
})();
