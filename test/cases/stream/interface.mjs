import stream, { Readable, Writable } from 'node:stream';
import { arrayBuffer, buffer, bytes, json, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import attempt from '../events/attempt.cjs';

attempt(
  () => Object.keys(stream).sort().join(),
  () => [new Readable().readableHighWaterMark, stream.getDefaultHighWaterMark(true)],
  () => promisify(stream.pipeline) === stream.promises.pipeline,
  () => stream.isErrored(new Readable().on('error', () => {}).destroy(new Error())),
  () => new Writable().write(1),
  () => new Writable().write(null),
  () => new Writable().write('a', 'nope'),
  () => new Readable({ defaultEncoding: 'nope' }),
  () => new Readable({ highWaterMark: -1 }),
  () => stream.pipeline(() => {}),
  () =>
    stream.pipeline(
      () => 1,
      new Writable(),
      () => {},
    ),
  () => stream.finished({}, () => {}),
);

const parts = () => Readable.from(['["', Buffer.of(0xc3), new Uint8Array([0xa9]), '"]']);
for (const consume of [arrayBuffer, buffer, bytes, json, text]) console.log(await consume(parts()));
await Readable.from([])
  .reduce(Math.max)
  .catch((error) => console.log(error.code, error.message));
