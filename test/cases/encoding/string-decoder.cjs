const { StringDecoder } = require('node:string_decoder');
const { show, sweep, table } = require('../buffer/probe.cjs');

table(['utf8', 'ucs2', 'base64', 'base64url', 'hex', 'latin1', 'x'], (encoding) => {
  const decoder = new StringDecoder(encoding);
  const size = encoding === 'ucs2' ? 2 : 1;
  const bytes = Buffer.from('é😀a', size === 2 ? encoding : 'utf8');
  const texts = [];
  for (let i = 0; i < bytes.length; i += size)
    texts.push(decoder.write(bytes.subarray(i, i + size)));
  return [decoder.encoding, ...texts, decoder.end()];
});
sweep('damaged UTF-8', 1000, ({ list }) => {
  const decoder = new StringDecoder();
  const chunk = () => Buffer.from(list([0x41, 0x80, 0xbf, 0xc3, 0xe2, 0xed, 0xf0, 0xff], 4));
  return [0, 1, 2].map(() => [decoder.write(chunk()), decoder.lastNeed]).concat(decoder.end());
});
show(
  () => new StringDecoder().end(new DataView(Uint8Array.of(0x61, 0xe2).buffer)),
  () => new StringDecoder().write('text'),
  () => new StringDecoder().write(1),
);
