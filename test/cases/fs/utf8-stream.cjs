const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');

const folder = fs.mkdtempSync(`${os.tmpdir()}/utf8-stream-`);
const show = (label, file) => console.log(label, JSON.stringify(fs.readFileSync(file, 'utf8')));

async function buffersAndRotates(sync) {
  const dest = `${folder}/${sync}/log`;
  const stream = new fs.Utf8Stream({ dest, sync, mkdir: true, minLength: 20, maxLength: 40 });
  stream.on('drop', (data) => console.log('dropped', data.length));
  await once(stream, 'ready');
  stream.write('one é\n');
  stream.write('x'.repeat(50));
  show('held', dest);
  await new Promise((resolve) => stream.flush(resolve));
  show('flushed', dest);
  stream.write('two\n');
  stream.flushSync();
  fs.renameSync(dest, `${dest}.1`);
  stream.reopen();
  await once(stream, 'ready');
  stream.write('three\n');
  stream.end();
  await once(stream, 'close');
  show('old', `${dest}.1`);
  show('new', dest);
  try {
    stream.write('late');
  } catch (error) {
    console.log(error.code);
  }
}

async function survivesBusyAndShortWrites() {
  const dest = `${folder}/short`;
  let calls = 0;
  const write = (fd, data, ...rest) => {
    if (calls++ === 0)
      process.nextTick(rest.at(-1), Object.assign(new Error(), { code: 'EAGAIN' }));
    else fs.write(fd, Buffer.from(data).subarray(0, 2), rest.at(-1));
  };
  const stream = new fs.Utf8Stream({ dest, contentMode: 'buffer', fs: { write } });
  stream.write(Buffer.from('a中'));
  stream.write(Buffer.from('文z'));
  stream.end();
  await once(stream, 'finish');
  show('whole', dest);
}

buffersAndRotates(true)
  .then(() => buffersAndRotates(false))
  .then(survivesBusyAndShortWrites)
  .finally(() => fs.rmSync(folder, { recursive: true }));
