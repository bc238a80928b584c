// Each string lives outside V8's heap, and the loop makes almost nothing inside it.
const bytes = Buffer.alloc(10_000_000, 7);
const made = [];
let most = 0;
for (const encoding of ['hex', 'latin1', 'utf8', 'utf16le']) {
  let length = 0;
  for (let i = 0; i < 30; i++) {
    length += bytes.toString(encoding).length;
    most = Math.max(most, process.memoryUsage().external);
  }
  made.push(length);
}
console.log(made, most > 20_000_000, most < 400_000_000);
