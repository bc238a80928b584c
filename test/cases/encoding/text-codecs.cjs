const { show, sweep, table } = require('../buffer/probe.cjs');

const encoder = new TextEncoder();
table([undefined, 'é\ud800😀', 1], (text) => encoder.encode(text));
table([60, 70, 5000], (count) => encoder.encode('a€'.repeat(count / 2)).buffer.byteLength);
table([0, 1, 3, 4, 7, 8, 20], (room) => encoder.encodeInto('a€😀', new Uint8Array(room)));

table(
  [
    [' LATIN1\n', '80e981'],
    ['koi8-u', 'c1ae'],
    ['iso-8859-16', 'a1'],
    ['x-user-defined', '41c8'],
    ['windows-1253', 'aa'],
    ['utf-16', 'fffe3dd800de'],
    ['utf-16be', 'd83d0041'],
    ['utf8', 'efbbbfefbbbf41'],
    ['sjis', '82a081'],
    ['gbk', 'd6d0'],
    ['big5', 'a4a4'],
    ['euc-kr', 'c7d1'],
    ['euc-jp', 'a4a2'],
    ['iso-2022-jp', '1b24422422'],
    ['replacement', ''],
  ],
  ([label, hex]) => {
    const decoder = new TextDecoder(label);
    const bytes = Buffer.from(hex, 'hex');
    const parts = [...bytes].map((byte) => decoder.decode(Buffer.of(byte), { stream: true }));
    return [
      decoder.encoding,
      escape(parts.join('') + decoder.decode()),
      escape(decoder.decode(bytes)),
    ];
  },
);
sweep('damaged streams', 1000, ({ pick, list }) => {
  const decoder = new TextDecoder(pick(['utf-8', 'utf-16le']), { ignoreBOM: pick([true, false]) });
  const chunk = () =>
    Buffer.from(list([0x41, 0x80, 0xa0, 0xbb, 0xbf, 0xd8, 0xe0, 0xed, 0xef, 0xf4], 4));
  return [true, true, false].map((stream) => decoder.decode(chunk(), { stream }));
});
table(['utf-8', 'utf-16le', 'windows-1253'], (label) =>
  new TextDecoder(label, { fatal: true }).decode(Buffer.of(0xaa)),
);
show(
  () => [encoder, new TextDecoder('l1', { fatal: 1 }), `${encoder}`],
  () => new TextDecoder().decode(Uint16Array.of(0x6261).buffer),
  () => new TextDecoder('utf-8', 1),
  () => encoder.encodeInto('a', []),
);
