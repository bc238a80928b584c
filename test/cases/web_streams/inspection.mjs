import { inspect } from 'node:util';

let byteController;
let sinkController;
let transformController;
const bytes = new ReadableStream({ type: 'bytes', start: (c) => (byteController = c) });
const writable = new WritableStream({ start: (c) => (sinkController = c) });
const transform = new TransformStream({ start: (c) => (transformController = c) });
const byob = bytes.getReader({ mode: 'byob' });
byob.read(new Uint8Array(2));

for (const value of [
  bytes,
  byob,
  byteController,
  byteController.byobRequest,
  new ReadableStream().getReader(),
  new ReadableStream().values(),
  writable.getWriter(),
  sinkController,
  transform,
  transformController,
  new CountQueuingStrategy({ highWaterMark: 1 }),
  new TextEncoderStream(),
  new TextDecoderStream('latin1', { fatal: true }),
  new Blob(['abc'], { type: 'Text/Plain' }),
  new File(['abc'], 'a.txt', { lastModified: 5 }),
]) {
  console.log(inspect(value, { depth: 5 }));
}
console.log(inspect(bytes, { depth: 0 }), JSON.stringify({ bytes, writable, transform }));

class Named extends ReadableStream {
  _state = 'mine';
  _reader = 'mine';
}
const named = new Named({ start: (controller) => controller.enqueue(1) });
console.log(await named.getReader().read(), named._state, Object.keys(named));
