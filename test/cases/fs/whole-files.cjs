const fs = require('node:fs');
const { check, tryAll } = require('./sandbox.cjs');

(async () => {
  await tryAll([
    ['readFile', 'file'],
    ['readFile', 'to-file', 'utf8'],
    ['readFile', Buffer.from('file'), { encoding: 'base64' }],
    ['readFile', 'new', { flag: 'a+' }],
    ['readFile', 'dir'],
    ['readFile', 'dangling'],
    ['readFile', 'file', 'morse'],
    ['readFile', 'fi\0le'],
    ['readFile', 'file', { buffer: new Uint16Array(6) }],
    ['readFile', 'file', { buffer: new Uint8Array(2) }],
    ['writeFile', 'file', 'né\ud800'],
    ['writeFile', 'new', '6869', { encoding: 'hex', mode: '600', flush: true }],
    ['writeFile', 'new', new Uint16Array([0x4241])],
    ['writeFile', 'file', 'x', { flag: 'wx' }],
    ['writeFile', 'file', 'x', { flag: 'r+' }],
    ['writeFile', 'file', 7],
    ['writeFile', '/dev/full', 'x'],
    ['appendFile', 'file', '!'],
    ['truncate', 'file', 4],
    ['truncate', 'file'],
    ['truncate', 'dir'],
    ['truncate', 'file', 1.5],
    ['copyFile', 'file', 'dir/a.txt'],
    ['copyFile', 'file', 'dir/a.txt', fs.constants.COPYFILE_EXCL],
    ['copyFile', 'file', 'new', 8],
    ['open', 'file', 'rw'],
    ['open', 'new', 'w', '9'],
  ]);

  const large = 'é'.repeat(3e6);
  for (const text of [large, large.replaceAll('é', 'e'), '\ufeffmark']) {
    await fs.promises.writeFile('large', text);
    await check('round trip', async () => (await fs.promises.readFile('large', 'utf8')) === text);
  }
  fs.truncateSync('large', 2 ** 31);
  await check('too large', () => fs.promises.readFile('large'));
  await check('chunks', async () => {
    await fs.promises.writeFile('new', ['a', Buffer.from('b')]);
    await fs.promises.appendFile('new', fs.createReadStream('file'));
    return fs.readFileSync('new', 'utf8');
  });
  await check('aborted before', () =>
    fs.promises.writeFile('never', '', { signal: AbortSignal.abort() }),
  );
  await check('left alone', () => fs.existsSync('never'));
  await check('aborted during', () => {
    const controller = new AbortController();
    const reading = fs.promises.readFile('file', { signal: controller.signal });
    controller.abort();
    return reading;
  });
})();
