import { once } from 'node:events';
import {
  addAbortSignal,
  Duplex,
  isDisturbed,
  isErrored,
  isReadable,
  PassThrough,
  Readable,
  Writable,
} from 'node:stream';
import { blob, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';

const turn = () => new Promise(setImmediate);
const failure = (promise) =>
  promise.then(
    () => 'no error',
    (error) => error?.code ?? error?.message ?? error,
  );

console.log(await Array.fromAsync(Readable.toWeb(Readable.from([Buffer.from('a'), { b: 1 }]))));
console.log(await Array.fromAsync(Readable.toWeb(Readable.from(['ab'], { objectMode: false }))));
console.log(await text(Readable.fromWeb(new Blob(['from ', 'web']).stream())));
console.log(await blob(Readable.from(['a', Buffer.from('bc')])));

// A source that nobody reads stops, and a cancelled one is destroyed with the reason.
let produced = 0;
const endless = new Readable({
  highWaterMark: 1024,
  read() {
    produced += 512;
    this.push(Buffer.alloc(512));
  },
});
const idle = Readable.toWeb(endless);
await turn();
await idle.cancel(new Error('enough'));
console.log(produced <= 4096, endless.errored.message);

const cut = new PassThrough();
const cutWeb = Readable.toWeb(cut);
cut.destroy();
console.log(
  await failure(cutWeb.getReader().read()),
  isErrored(cutWeb),
  isDisturbed(cutWeb),
  isReadable(cutWeb),
);

const written = [];
const slow = new Writable({
  highWaterMark: 1,
  write: (chunk, _, callback) => setImmediate(callback, void written.push(`${chunk}`)),
});
await ReadableStream.from(['a', Buffer.from('b')]).pipeTo(Writable.toWeb(slow));
console.log(written, slow.writableFinished);
const refusing = new Writable({ write: (_, __, callback) => callback(new Error('refused')) });
console.log(await failure(ReadableStream.from('ab').pipeTo(Writable.toWeb(refusing))));

const logging = () =>
  new WritableStream({
    write: (chunk) => console.log('write', chunk),
    close: () => console.log('close'),
    abort: (reason) => console.log('abort', reason.message),
  });
const corked = Writable.fromWeb(logging(), { decodeStrings: false });
corked.cork();
corked.write('one');
await finished(corked.end('two'));
await once(Writable.fromWeb(logging()).destroy(new Error('broken')), 'error');

const upper = () =>
  new TransformStream({ transform: (chunk, c) => c.enqueue(`${chunk}`.toUpperCase()) });
console.log(await text(Duplex.fromWeb(upper()).end('duplex')));
console.log(
  await text(new Blob(['round trip']).stream().pipeThrough(Duplex.toWeb(new PassThrough()))),
);
await pipeline(
  ReadableStream.from(['x']),
  upper(),
  new PassThrough({ encoding: 'utf8' }),
  logging(),
);

// `finished` takes no lock.
const watched = ReadableStream.from([1]);
console.log(await Promise.all([finished(watched), Array.fromAsync(watched)]));
const abort = new AbortController();
const aborted = [new ReadableStream(), new WritableStream()].map((each) =>
  failure(finished(addAbortSignal(abort.signal, each))),
);
abort.abort();
console.log(await Promise.all(aborted));

for (const misuse of [
  Readable.toWeb,
  Writable.toWeb,
  Duplex.toWeb,
  Readable.fromWeb,
  Writable.fromWeb,
  Duplex.fromWeb,
]) {
  try {
    misuse({});
  } catch (error) {
    console.log(error.message);
  }
}
