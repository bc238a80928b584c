const attempt = require('../events/attempt.cjs');

const cyclic = { map: new Map([[1n, /a/g]]), date: new Date(0), bytes: Buffer.from('a') };
cyclic.self = cyclic;
const memory = new ArrayBuffer(2, { maxByteLength: 8 });
const shared = new Int32Array(new SharedArrayBuffer(4));
attempt(
  () => structuredClone(cyclic),
  () => {
    throw structuredClone(new DOMException('copied', 'AbortError'));
  },
  () => {
    throw structuredClone(new RangeError('copied'));
  },
  () => structuredClone(() => {}),
  () => structuredClone([new URL('file:///')]),
  () => structuredClone(new URLSearchParams()),
  () => structuredClone(1, { transfer: 1 }),
  () => structuredClone(1, { transfer: [{}] }),
  () => structuredClone(1, { transfer: [memory, memory] }),
  () => structuredClone(1, { transfer: [new WebAssembly.Memory({ initial: 0 }).buffer] }),
  () => structuredClone(Symbol(), { transfer: [memory] }),
  () => [
    memory.detached,
    structuredClone(memory, { transfer: [memory] }).resizable,
    memory.detached,
  ],
  () => structuredClone(1, { transfer: [memory] }),
  () => structuredClone(1, { transfer: [Buffer.from('pooled').buffer] }),
  () => [++structuredClone(shared)[0], shared[0]],
);
