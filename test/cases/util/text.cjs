const util = require('node:util');
const attempt = require('./attempt.cjs');

const style = (format, text) => util.styleText(format, text, { validateStream: false });
attempt(() => [
  style('red', `a${style('blue', 'b')}c`),
  style(['dim', 'none', '#f80'], `${style('bold', 'a')}b`),
]);
attempt(() => util.styleText('red', 'not a terminal'));
attempt(() => style('#12', 'a'));
attempt(() => util.styleText('red', 'a', { stream: {} }));
attempt(() =>
  util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://x/\x07b\x1b]8;;\x07\x1b[2K'),
);
attempt(() => util.toUSVString('a\ud800'));
attempt(() => util.formatWithOptions({ depth: 0 }, '%O', [[1]], [[2]]));
attempt(() => util.diff('kitten', 'sitting').join(' '));
attempt(() => util.diff(['a', 'b'], ['b', 'c']));
attempt(() => util.diff([1], []));

// Far apart, the edit need not be the shortest, but it must turn one side into the other.
const [left, right] = [3, 7].map((step) =>
  Array.from({ length: 4000 }, (_, i) => `${(i * step) % 4001}`),
);
const edits = util.diff(left, right);
const without = (side) => edits.filter((edit) => edit[0] !== side).map((edit) => edit[1]);
console.log(util.isDeepStrictEqual([without(-1), without(1)], [left, right]));

const mime = new util.MIMEType(
  ' Text/HTML ; Charset="utf\\"8"x; charset=b;bad name=1;empty=;q=""; z=1 ',
);
console.log(mime.essence, [...mime.params], JSON.stringify(mime));
mime.subtype = 'PLAIN';
mime.params.set('Name', 'a b');
mime.params.delete('z');
console.log(`${mime}`, mime.params.get('none'));
for (const bad of ['text', 'a b/c', 'a/']) attempt(() => new util.MIMEType(bad));
attempt(() => mime.params.set('a', '\n'));
