// Repeats one small call of a web API or its older kin.
const url = require('node:url');

const [call, total] = [process.argv[2], Number(process.argv[3])];
const address = (i) => `https://user@example.com:8080/shop/items/${i}?sort=price&page=${i % 9}#top`;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

const run = {
  URL: (i) => new URL(address(i)).pathname.length,
  searchParams: (i) => Number(new URL(address(i)).searchParams.get('page')),
  parse: (i) => url.parse(address(i)).pathname.length,
  byteLength: (i) => Buffer.byteLength(i % 4 ? 'a short plain text' : 'côté 中文'),
  coders: (i) => decoder.decode(encoder.encode(`côté ${i}`)).length,
}[call];

let sum = 0;
for (let i = 0; i < total; i++) sum += run(i);
console.log(sum);
