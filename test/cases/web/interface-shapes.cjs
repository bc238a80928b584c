function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

for (const passive of [false, true]) {
  const target = new EventTarget();
  target.addEventListener('x', (event) => Object.assign(event, { returnValue: false }), {
    passive,
  });
  console.log(target.dispatchEvent(new Event('x', { cancelable: true })));
}

class Special extends DOMException {}
const special = new Special('text', 'AbortError');
console.log(Object.getPrototypeOf(DOMException) === Function.prototype);
console.log(special instanceof Special, special instanceof Error, Error.isError(special));
console.log(special.code, special.stack.split('\n')[0]);

for (const name of ['now', 'mark', 'getEntries', 'toJSON']) {
  attempt(() => performance[name].call({}, 'a'));
}
console.log(
  PerformanceEntry.length,
  PerformanceMeasure.length,
  PerformanceObserverEntryList.length,
);
console.log(Object.getPrototypeOf(PerformanceMeasure) === PerformanceEntry);

let reads = 0;
const parts = {
  get [Symbol.iterator]() {
    reads++;
    return () => ['ab'].values();
  },
};
console.log(new Blob(parts).size, reads);

const pair = new TransformStream();
attempt(() => structuredClone(pair, { transfer: [pair, pair.readable] }));
console.log(pair.readable.locked);

const { value, ...attributes } = Object.getOwnPropertyDescriptor(globalThis, 'TextDecoderStream');
console.log(value.name, attributes);
globalThis.CompressionStream = 1;
console.log(Object.getOwnPropertyDescriptor(globalThis, 'CompressionStream'));
console.log(delete globalThis.FormData, typeof FormData);
console.log(require('node:vm').runInNewContext('main.File', { main: globalThis }) === File);

const copy = structuredClone(new QuotaExceededError('full', { quota: 1 }));
console.log(copy.constructor.name, copy.code, copy.message, copy.quota, copy.requested);
for (const options of [{ quota: -1 }, { quota: Number.NaN }, { quota: 3, requested: 2 }]) {
  attempt(() => new QuotaExceededError('', options));
}
try {
  crypto.getRandomValues(new Uint8Array(65537));
} catch (error) {
  console.log(error instanceof QuotaExceededError);
}
