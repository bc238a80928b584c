import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

const transfer = (stream) => structuredClone(stream, { transfer: [stream] });
const failure = (promise) =>
  promise.then(
    () => 'no error',
    (error) => `${error.name}: ${error.message}`,
  );

async function inWorker() {
  const [{ input, output }] = await once(parentPort, 'message');
  const doubling = new TransformStream({ transform: (n, controller) => controller.enqueue(2 * n) });
  await input.pipeThrough(doubling).pipeTo(output);
}

async function inMain() {
  const source = ReadableStream.from([1, { a: 2 }]);
  console.log(await Array.fromAsync(transfer(source)));
  const busy = new ReadableStream();
  transfer(busy);
  console.log(busy.locked, await failure((async () => transfer(busy))()));
  console.log(await failure((async () => structuredClone(new WritableStream()))()));

  const failing = new ReadableStream({
    pull: (controller) => controller.error(new RangeError('source')),
  });
  console.log(await failure(transfer(failing).getReader().read()));
  console.log(
    (
      await failure(
        transfer(ReadableStream.from([Symbol()]))
          .getReader()
          .read(),
      )
    ).split(':')[0],
  );
  console.log(
    await new Promise((cancel) => transfer(new ReadableStream({ cancel })).cancel('cancelled')),
  );

  const pair = transfer(
    new TransformStream({ transform: (text, controller) => controller.enqueue(`${text}!`) }),
  );
  console.log(
    pair instanceof TransformStream,
    await Array.fromAsync(ReadableStream.from('abc').pipeThrough(pair)),
  );

  const input = ReadableStream.from([1, 2, 3]);
  const { readable, writable: output } = new TransformStream();
  new Worker(new URL(import.meta.url)).postMessage({ input, output }, [input, output]);
  console.log(await Array.fromAsync(readable));
}

// The ports behind these streams do not always hold a thread.
const hold = setInterval(() => {}, 1000);
await (isMainThread ? inMain() : inWorker());
clearInterval(hold);
