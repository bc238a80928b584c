import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const failure = async (attempt) => {
  try {
    await attempt();
  } catch (error) {
    console.log(error.name, error.message);
  }
};

const memory = Uint8Array.of(99, 100, 101);
const blob = new Blob(['ab', memory.subarray(1), memory.buffer, new Blob(['é']), 7], {
  type: 'A/B',
});
memory.fill(0);
(await blob.bytes()).fill(0);
console.log(
  blob.size,
  blob.type,
  await blob.text(),
  await new Proxy(blob, {}).slice(0, 1).arrayBuffer(),
);
for (const range of [[1, 5], [-3], [5, 2], [0.5, 2.5], [Number.NaN, Infinity], [-99, -8]]) {
  console.log(range, await blob.slice(...range).text());
}
console.log(
  new Blob([], { type: 'é' }),
  await new Blob(['a\r\nb\rc'], { endings: 'native' }).bytes(),
);
console.log(await Array.fromAsync(blob.textStream()), await structuredClone(blob).text());
console.log(structuredClone(new File([blob], 'x\ud800', { type: 'c/d', lastModified: '3' })));
await failure(() => new Blob('text'));
await failure(() => new Blob([], { endings: 'other' }));
await failure(() => new File([]));
await failure(() => Blob.prototype.size);

const folder = fs.mkdtempSync(join(tmpdir(), 'blobs-'));
const path = join(folder, 'data');
const data = Buffer.from(Array.from({ length: 300_000 }, (_, i) => i % 251));
fs.writeFileSync(path, data);
const backed = await fs.openAsBlob(path, { type: 'x/y' });
console.log(backed, data.equals(Buffer.concat(await Array.fromAsync(backed.stream()))));
console.log(await new Blob(['<', backed.slice(65, 70).slice(1), '>']).text());
await failure(() => structuredClone(backed));

const handle = await fs.promises.open(path);
const stream = handle.readableWebStream({ autoClose: true });
await failure(() => handle.readableWebStream());
console.log(data.equals(Buffer.concat(await Array.fromAsync(stream))));
await handle.close();
await failure(() => handle.readableWebStream());

fs.appendFileSync(path, 'more');
await failure(() => backed.text());
await failure(() => backed.stream().getReader().read());
fs.rmSync(folder, { recursive: true });
