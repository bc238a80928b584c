const { show, sweep, table } = require('./probe.cjs');

const ENCODINGS = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'];
const BYTES = [0, 0x41, 0x7f, 0x80, 0xa0, 0xbf, 0xc3, 0xd8, 0xdc, 0xe2, 0xed, 0xf0, 0xf4, 0xff];
const ALPHABETS = [['a', 'é'], ['a', '€', '😀', '\ud800'], [...'09afAFg'], [...'YQWj-_+/YQWj=\n*']];

table(ENCODINGS, (encoding) => Buffer.from('aé€😀\ud800').toString(encoding));
table(['YQ==YQ==', 'YW*Jj-_+/Y', '=YWJj', 'YW\u0141Jj', 'YWJjY'], (s) => Buffer.from(s, 'base64'));
table(['aBc', 'abxyab', '\u0141\u0141'], (text) => Buffer.from(text, 'hex'));
table([0, 1, 2, 3, 6, 7], (room) => Buffer.alloc(room).write('a€😀'));
table(['UTF-8', 'ucs-2', 'binary', 'utf7', '', 1], Buffer.isEncoding);

for (const encoding of ENCODINGS) {
  sweep(encoding, 200, ({ below, pick, list }) => {
    const most = pick([4, 40, 300]);
    const text = list(pick(ALPHABETS), most).join('');
    const bytes = Buffer.from(list(BYTES, most));
    const target = Buffer.alloc(24, 1);
    return [
      Buffer.from(text, encoding),
      Buffer.byteLength(text, encoding),
      target.write(text, below(4), below(24), encoding),
      target,
      bytes.toString(encoding, below(3)),
      Buffer.stringLength(bytes, encoding),
    ];
  });
}

// Either side of the sizes at which text leaves the stack, the pool and V8's heap.
for (const size of [4096, 8196, 32772, 2 ** 20 + 8]) {
  for (const unit of ['ab', 'é', 'a€', '😀']) {
    const bytes = Buffer.alloc(size, unit);
    const survives = (encoding) => Buffer.from(bytes.toString(encoding), encoding).equals(bytes);
    console.log(size, unit, ENCODINGS.filter(survives).join());
  }
}

show(
  () => Buffer.from('a', 'utf7'),
  () => Buffer.from('a').toString(null),
  () => Buffer.from('abc').latin1Slice(1, 9),
  () => Buffer.alloc(2).utf8Write('a', 3),
  () => Buffer.alloc(2).write(1),
  () => Buffer.byteLength(1),
  () => Buffer.allocUnsafe(2 ** 28).toString('hex'),
  () => Buffer.alloc(2 ** 29 - 23).toString('latin1'),
);
