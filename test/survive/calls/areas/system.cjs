// Files, processes and threads. Each target is one that this run has made.

const fs = require('node:fs');
const { keep } = require('../safety.cjs');
const { bytes, event, own } = require('../scene.cjs');

let names = 0;
const newName = () => `n${names++}`;

function file() {
  const name = newName();
  fs.writeFileSync(name, bytes(200));
  return name;
}

function folder() {
  const name = newName();
  fs.mkdirSync(`${name}/b`, { recursive: true });
  fs.writeFileSync(`${name}/c`, 'a');
  return name;
}

// Never closed from here, since by then the number may be another's.
const descriptor = () => keep(fs.openSync(file(), 'r+'));

exports.fs = () => {
  const named = (pattern) => `fs(.promises|/promises)?.(${pattern})(Sync)?`;
  const [uid, gid] = [keep(process.getuid()), keep(process.getgid())];
  const range = () => ({ offset: 1, length: 90, position: 1 });
  const streaming = () => ({ start: 1, end: 90, highWaterMark: 16 });
  return {
    live: {
      handle: async () => own(await fs.promises.open(file(), 'r+')),
      folder: () => own(fs.opendirSync(folder())),
      reading: () => own(fs.createReadStream(file())),
      writing: () => own(fs.createWriteStream(newName())),
      watcher: () => own(fs.watch(folder(), { recursive: true })),
      stats: () => fs.statSync(file(), { bigint: true }),
      blob: () => fs.openAsBlob(file()),
    },
    recipes: {
      [named('read|write')]: () => [descriptor(), bytes(), 1, 90, 1, Function],
      [named('(read|write)')]: () => [descriptor(), bytes(), range(), Function],
      [named('readv|writev')]: () => [descriptor(), [bytes(), bytes()], 1, Function],
      [named('close|fsync|fdatasync')]: () => [descriptor(), Function],
      [named('fstat')]: () => [descriptor(), { bigint: true }, Function],
      [named('ftruncate|fchmod')]: () => [descriptor(), 0o600, Function],
      [named('futimes')]: () => [descriptor(), 1, 1, Function],
      [named('fchown')]: () => [descriptor(), uid, gid, Function],
      [named('l?chown')]: () => [file(), uid, gid, Function],
      [named('open')]: () => [file(), 'r+', 0o600, Function],
      [named('truncate|chmod|access')]: () => [file(), 6, Function],
      [named('l?utimes')]: () => [file(), 1, 1, Function],
      [named('readFile|l?stat|statfs|realpath|readlink')]: () => [
        Buffer.from(file()),
        {},
        Function,
      ],
      [named('writeFile|appendFile')]: () => [newName(), bytes(), { flush: false }, Function],
      [named('copyFile|link|symlink|rename')]: () => [file(), newName(), Function],
      [named('cp')]: () => [folder(), newName(), { recursive: true }, Function],
      [named('readdir|opendir|rm|mkdir|mkdtemp|watch|glob')]: () => [
        folder(),
        { recursive: true },
        Function,
      ],
      'fs.create(Read|Write)Stream': () => [file(), streaming()],
      'handle.(read|write)': () => [bytes(), 1, 90, 1],
      'handle.(read|write|writeFile)': () => [bytes(), range()],
      'handle.(readv|writev)': () => [[bytes(), bytes()], 1],
      'handle.chown': () => [uid, gid],
      'handle.create(Read|Write)Stream': () => [streaming()],
    },
  };
};

exports.child_process = () => {
  const { spawn, fork } = require('node:child_process');
  fs.writeFileSync('echo.cjs', 'process.on("message", (message) => process.send(message));');
  const options = () => ({ timeout: 60000, maxBuffer: 64, input: bytes(), encoding: 'utf8' });
  const ended = (child) => {
    own({ close: () => child.kill('SIGKILL') });
    return own(child);
  };
  return {
    live: {
      child: () => ended(spawn('cat')),
      forked: () => ended(fork('echo.cjs', { serialization: 'advanced' })),
    },
    recipes: {
      'child_process.(spawn|execFile)(Sync)?': () => [keep('true'), ['a', 'b'], options()],
      'child_process.exec(Sync)?': () => [keep('true'), options(), Function],
      'child_process.fork': () => [
        keep('a'),
        keep([]),
        { serialization: 'advanced', silent: true },
      ],
      'child.kill': () => [keep('SIGTERM')],
      'forked.send': () => [[bytes(), 'a'], keep(undefined), {}, Function],
    },
  };
};

exports.process = () => ({
  recipes: {
    'process.kill': () => [keep(process.pid), keep(0)],
    'process.(hrtime|cpuUsage)': () => [Object.assign([1, 1], { user: 1, system: 1 })],
    // Its folder must keep the files that the run needs, and stay open to it.
    'process.(chdir|umask)': (_, random) => [random.pick(['.', undefined])],
  },
});

exports.os = () => ({ recipes: { 'os.getPriority': () => [keep(0)] } });

exports.worker_threads = () => {
  const { Worker } = require('node:worker_threads');
  const ECHO = 'const p = require("worker_threads").parentPort; p.onmessage = () => p.close()';
  const port = () => {
    const { port1, port2 } = new MessageChannel();
    own(port2).postMessage('a');
    return own(port1);
  };
  const cargo = () => {
    const items = [new ArrayBuffer(8), port()];
    return [{ items, data: bytes(), blob: new Blob(['a']) }, items];
  };
  return {
    live: {
      port,
      broadcast: () => own(new BroadcastChannel('a')),
      async worker() {
        const worker = own(new Worker(ECHO, { eval: true, stdin: true, stdout: true }));
        await event(worker, 'online');
        return worker;
      },
    },
    recipes: {
      '\\w+.postMessage': cargo,
      'worker_threads.receiveMessageOnPort': () => [port()],
      'worker_threads.Worker': () => {
        const [workerData, transferList] = cargo();
        const resourceLimits = { maxOldGenerationSizeMb: 16, stackSizeMb: 1, codeRangeSizeMb: 16 };
        return [ECHO, { eval: true, workerData, transferList, resourceLimits, argv: ['a'] }];
      },
    },
  };
};

exports.module = () => {
  // Each is new, since a module is loaded only once.
  const graph = () => {
    const name = newName();
    fs.writeFileSync(`${name}.cjs`, 'exports.a = 1;');
    fs.writeFileSync(`${name}.mjs`, `export * from "./${name}.cjs"; export default import.meta;`);
    return `./${name}.mjs`;
  };
  fs.writeFileSync('loader.cjs', 'exports.import = (name, options) => import(name, options);');
  const local = require('node:module').createRequire(`${process.cwd()}/`);
  return {
    live: { loader: () => ({ require: local, import: local('./loader.cjs').import }) },
    recipes: { 'loader.(require|import)': () => [graph(), { with: {} }] },
  };
};
