const { isUtf8 } = require('node:buffer');
const { show } = require('./probe.cjs');

function detached() {
  const bytes = Buffer.alloc(100, 'a');
  bytes.buffer.transfer();
  return bytes;
}

function resizable(length) {
  return Buffer.from(new ArrayBuffer(100_000, { maxByteLength: 200_000 }), 0, length);
}

function resized(bytes, size) {
  bytes.buffer.resize(size);
  return bytes;
}

for (const make of [detached, () => resized(resizable(100), 10)]) {
  show(
    () => [make().toString(), make().write('a'), make().indexOf('ab'), isUtf8(make())],
    () => [make().copy(Buffer.alloc(4)), Buffer.alloc(4).copy(make()), make().fill('ab')],
    () => [Buffer.from(make()), new TextDecoder().decode(make()), make().swap16()],
    () => make().fill(1),
    () => make().readUInt8(),
    () => Buffer.concat([make()]),
  );
}
show(
  () => resized(resizable(), 150_000).length,
  () => resized(resizable(), 2).toString('hex'),
);

// An argument shrinks the buffer after its length was read. Whatever the call then gives,
// no memory beyond the end may be touched.
const shrinking = (bytes, value) => ({
  valueOf: () => resized(bytes, 1) && value,
  toString: () => resized(bytes, 1) && value,
});
for (const call of [
  (bytes) => bytes.toString(shrinking(bytes, 'hex')),
  (bytes) => bytes.write('a'.repeat(90_000), 0, 90_000, shrinking(bytes, 'utf8')),
  (bytes) => bytes.indexOf('ab', 0, undefined, shrinking(bytes, 'utf8')),
]) {
  const bytes = resizable();
  try {
    call(bytes);
  } catch {}
  console.log(bytes.length);
}
