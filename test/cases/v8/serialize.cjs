const v8 = require('node:v8');
const attempt = require('../events/attempt.cjs');

const views = [
  Buffer.from('ab'),
  new Float64Array([1.5]),
  new DataView(new ArrayBuffer(1)),
  new BigInt64Array([-1n]),
];
for (const value of [undefined, 'é', { a: [1, 2n] }, new Map([[1, new Date(0)]]), ...views]) {
  const wire = v8.serialize(value);
  console.log(wire.toString('hex'), v8.deserialize(wire));
}

const serializer = new v8.Serializer();
const sent = new ArrayBuffer(1);
serializer.writeHeader();
serializer.transferArrayBuffer(7, sent);
serializer.writeValue({ sent });
serializer.writeUint32(1);
serializer.writeUint64(2, 3);
serializer.writeDouble(0.5);
serializer.writeRawBytes(Buffer.from('raw'));
const reader = new v8.Deserializer(serializer.releaseBuffer());
reader.transferArrayBuffer(7, new ArrayBuffer(2));

class NoObject extends v8.Deserializer {
  _readHostObject() {
    return 1;
  }
}
attempt(
  () => [reader.readHeader(), reader.getWireFormatVersion(), reader.readValue()],
  () => [reader.readUint32(), reader.readUint64(), reader.readDouble(), reader.readRawBytes(3)],
  () => reader.readUint32(),
  () => v8.serialize(() => {}),
  () => v8.serialize(new SharedArrayBuffer(1)),
  () => v8.deserialize(1),
  () => v8.deserialize(Buffer.alloc(0)),
  () => v8.deserialize(v8.serialize(views[0]).subarray(0, -1)),
  () => v8.deserialize(v8.serialize('text').subarray(0, -1)),
  () => {
    const bad = new NoObject(v8.serialize(views[0]));
    return bad.readHeader() && bad.readValue();
  },
);
