const h = [];
function fail(message) {
  throw new Error(message);
}
process.on('uncaughtException', (error) => console.log('caught', error.message));
console.log('start');
h[0] = setImmediate(() => {
  console.log(0);
  process.once('exit', () => {
    console.log(3);
  });
  process.exit(3);
});
process.once('exit', () => {
  console.log(9);
  fail('11');
});
