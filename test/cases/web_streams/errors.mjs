async function report(attempt, showsMessage) {
  try {
    console.log('gave', await attempt());
  } catch (error) {
    console.log(error.name, error.code, showsMessage ? error.message : '');
  }
}

const locked = (stream) => (stream.getReader?.() ?? stream.getWriter()) && stream;
const released = (lock) => lock.releaseLock() ?? lock;
function controllerOf(source) {
  let controller;
  new ReadableStream({ ...source, start: (given) => (controller = given) });
  return controller;
}
const closed = (closable) => {
  closable.close();
  return closable;
};
const byob = () => new ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' });

for (const attempt of [
  () => locked(new ReadableStream()).getReader(),
  () => locked(new ReadableStream()).cancel(),
  () => locked(new ReadableStream()).tee(),
  () => locked(new ReadableStream()).pipeTo(new WritableStream()),
  () => new ReadableStream().pipeTo(locked(new WritableStream())),
  () => locked(new WritableStream()).abort(),
  () => released(new ReadableStream().getReader()).read(),
  () => released(new ReadableStream().getReader()).closed,
  () => released(new WritableStream().getWriter()).write(),
  () => released(new WritableStream().getWriter()).closed,
  () => closed(new WritableStream().getWriter()).write(),
  () => closed(new WritableStream().getWriter()).close(),
  () => closed(controllerOf()).enqueue(1),
  () => closed(controllerOf({ type: 'bytes' })).close(),
  () => controllerOf({ type: 'bytes' }).enqueue(new Uint8Array(0)),
  () => byob().read(new Uint8Array(0)),
  () => new TransformStream({ start: (c) => c.terminate() }).writable.getWriter().closed,
  () => ReadableStream.prototype.locked,
  () => new ReadableStreamDefaultController(),
]) {
  await report(attempt, true);
}

for (const attempt of [
  () => new ReadableStream(1),
  () => new ReadableStream({ pull: 1 }),
  () => new ReadableStream({ type: 'other' }),
  () => new ReadableStream({}, { highWaterMark: -1 }),
  () => new ReadableStream().pipeTo(),
  () => new ReadableStream().getReader({ mode: 'byob' }),
  () => byob().read(new Uint8Array(1), { min: 2 }),
  () => ReadableStream.from({}),
  () => new CountQueuingStrategy({}),
  () => structuredClone(new ReadableStream()),
  // The memory that small Buffers share must not be taken from them.
  () => controllerOf({ type: 'bytes' }).enqueue(Buffer.from('pooled')),
]) {
  await report(attempt, false);
}
