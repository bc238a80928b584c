const zlib = require('node:zlib');
const { promisify } = require('node:util');

const [form, size, repeats] = process.argv.slice(2);
const record = (_, i) => ({ id: i, name: `user ${(i * 7919) % 10007}`, score: (i * i) % 997 });
const data = Buffer.from(JSON.stringify(Array.from({ length: Number(size) / 40 }, record)));
const [gzip, gunzip] = [promisify(zlib.gzip), promisify(zlib.gunzip)];
const roundTrip = {
  sync: () => zlib.gunzipSync(zlib.gzipSync(data)),
  callback: async () => gunzip(await gzip(data)),
  stream: async () =>
    Buffer.concat(await zlib.createGzip().end(data).pipe(zlib.createGunzip()).toArray()),
}[form];

(async () => {
  let intact = 0;
  for (let i = 0; i < Number(repeats); i++) if (data.equals(await roundTrip())) intact++;
  console.log(intact);
})();
