// A module that exports one function, f, returning 7.
const bytes = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 127, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 6, 1,
  4, 0, 65, 7, 11,
]);
process.on('exit', (code) => console.log('exit event ' + code));
WebAssembly.compile(bytes)
  .then((module) => WebAssembly.instantiate(module))
  .then((instance) => console.log('result ' + instance.exports.f()))
  .then(() => WebAssembly.compile(bytes.subarray(0, 12)))
  .catch((error) => console.log(error.name));
process.nextTick(() => console.log('tick'));
