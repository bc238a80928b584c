// Every way to write a file. One that claims success is checked against what is on the disk.
// Usage: writes.cjs [--flush] [NAME...]. The file is `target`, and `source` has the data.

const fs = require('node:fs');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { finished, pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');

const file = 'target';
const data = fs.readFileSync('source');
const halves = [data.subarray(0, 5000), data.subarray(5000)];
const options = { flush: process.argv.includes('--flush') };

async function withHandle(work) {
  const handle = await fs.promises.open(file, 'w');
  try {
    await work(handle);
    if (options.flush) await handle.sync();
  } finally {
    await handle.close();
  }
}

async function withDescriptor(writeFrom) {
  const fd = fs.openSync(file, 'w');
  for (let at = 0; at < data.length; ) at += await writeFrom(fd, at);
  if (options.flush) fs.fdatasyncSync(fd);
  fs.closeSync(fd);
}

const WRITES = {
  writeFileSync: () => fs.writeFileSync(file, data, options),
  writeFileText: () => fs.writeFileSync(file, data.toString(), options),
  writeFile: () => promisify(fs.writeFile)(file, data, options),
  appendFile: () => promisify(fs.appendFile)(file, data, options),
  promise: () => fs.promises.writeFile(file, data, options),
  iterable: () => fs.promises.writeFile(file, halves, options),
  handle: () => withHandle((handle) => handle.writeFile(data)),
  writeSync: () => withDescriptor((fd, at) => fs.writeSync(fd, data, at)),
  positioned: () => withDescriptor((fd, at) => fs.writeSync(fd, data, at, data.length - at, at)),
  writevSync: () => withDescriptor((fd, at) => fs.writevSync(fd, [data.subarray(at)])),
  stream: () => finished(fs.createWriteStream(file, options).end(data)),
  corked() {
    const stream = fs.createWriteStream(file, options);
    stream.cork();
    for (const half of halves) stream.write(half);
    return finished(stream.end());
  },
  pipeline: () => pipeline(Readable.from(halves), fs.createWriteStream(file, options)),
  async utf8Stream() {
    const stream = new fs.Utf8Stream({ dest: file, fsync: options.flush });
    stream.write(data.toString());
    stream.end();
    await once(stream, 'close');
  },
  copyFile: () => fs.promises.copyFile('source', file),
  cpSync: () => fs.cpSync('source', file),
};

const named = Object.entries(WRITES).filter(([name]) => process.argv.includes(name));
require('./attempts.cjs')(named.length > 0 ? Object.fromEntries(named) : WRITES, async (run) => {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    fs.rmSync(file, { force: true });
  }
  const outcome = await run();
  return outcome === 'done' && fs.statSync(file).size !== data.length ? 'lost' : outcome;
});
