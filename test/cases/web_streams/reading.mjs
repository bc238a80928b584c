import { ReadableStreamTee } from 'node:stream/web';

const through = (chunks, pair) => Array.fromAsync(ReadableStream.from(chunks).pipeThrough(pair));

console.log(await Array.fromAsync(ReadableStream.from('a😀')));
console.log(await through(['a\ud83d', '', '\ude00', 7, '\ud83d'], new TextEncoderStream()));
const split = [[0xef, 0xbb, 0xbf, 0xe2], [0x82], [0xac, 0xe2]].map((part) => Uint8Array.from(part));
console.log(await through(split, new TextDecoderStream()));
await through(split, new TextDecoderStream('utf-8', { fatal: true })).catch((error) =>
  console.log(error.code),
);

const reader = new Blob(['abc', 'def']).stream().getReader({ mode: 'byob' });
console.log(await reader.read(new Uint8Array(4), { min: 4 }));
console.log(await reader.read(Buffer.alloc(4)));
console.log((await reader.read(new Uint8Array(4))).done);

const chunk = { list: [1] };
const [same, copied] = await Promise.all(
  ReadableStreamTee(ReadableStream.from([chunk]), true).map((branch) => Array.fromAsync(branch)),
);
console.log(same[0] === chunk, copied[0] === chunk, copied);

const racing = new TransformStream({ transform: (value, controller) => controller.enqueue(value) });
const [output, input] = [racing.readable.getReader(), racing.writable.getWriter()];
output.read();
await new Promise(setImmediate);
console.log(await Promise.allSettled([output.cancel('enough'), input.write('late')]));

const abort = new AbortController();
const source = new ReadableStream({ cancel: (reason) => console.log('cancelled', reason) });
const sink = new WritableStream({ abort: (reason) => console.log('aborted', reason) });
const piping = source.pipeTo(sink, { signal: abort.signal });
abort.abort('stop');
await piping.catch((reason) => console.log('rejected', reason, source.locked, sink.locked));
