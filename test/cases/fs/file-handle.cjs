const fs = require('node:fs');
const { check } = require('./sandbox.cjs');

const { open } = fs.promises;

(async () => {
  const handle = await open('file', 'r+');
  handle.on('close', () => console.log('close event'));
  console.log(await handle.read(Buffer.alloc(4), 1));
  console.log(await handle.read({ buffer: Buffer.alloc(2), position: 9 }));
  console.log(await handle.write('XY', 0), await handle.writev([Buffer.from('Z')]));
  console.log(await handle.readv([Buffer.alloc(2)], 0));
  await check('the rest', () => fs.promises.readFile(handle, 'utf8'));
  await handle.writeFile(['1', '2']);
  await Promise.all([handle.chmod(0o600), handle.chown(-1, -1), handle.sync(), handle.datasync()]);
  await check('stat', async () => [(await handle.stat()).mode, fs.readFileSync('file', 'utf8')]);

  const last = handle.truncate(2);
  const closed = handle.close();
  await check('open until its work is done', () => handle.fd !== -1);
  await Promise.all([last, closed, handle.close()]);
  await check('closed', () => [handle.fd, fs.readFileSync('file', 'utf8')]);
  await check('use after close', () => handle.stat());

  const output = await open('new', 'w');
  const writer = output.createWriteStream();
  writer.write('written ');
  writer.write('before the close');
  await output.close();
  const input = await open('new');
  await check('streams', () => input.createReadStream({ start: 2, encoding: 'utf8' }).toArray());
  await check('disposed', async () => {
    const other = await open('new');
    await other[Symbol.asyncDispose]();
    return other.fd;
  });
})();
