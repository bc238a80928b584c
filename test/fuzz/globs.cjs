// Well-formed patterns are matched against generated paths. Any other must give an answer too.

const assert = require('node:assert');
const { matchesGlob } = require('node:path');
const { below, count, pick, some, text } = require('./random.cjs');

const SIMPLE = ['a', 'b', 'ab', '.b', '*', '*', '?', '[ab]', '[!a]', '[[:alpha:]]'];
const MARKS = [...'ab.*?[]!^-(){}|,+@/\\$:1é', '..', '[:alpha:]', '\ud83d'];

const words = (separator) => some(2, 3, () => text(1, 2, ['a', 'b', 'a*', 'b?'])).join(separator);
const list = () => (below(2) ? `{${words(',')}}` : `${pick('@?*+')}(${words('|')})`);
// Node lets a star match a hidden name after a list that matches nothing, so none comes first.
const segment = () => pick(SIMPLE) + some(0, 4, () => (below(6) ? pick(SIMPLE) : list())).join('');
const name = () => text(1, 5, ['a', 'b', 'a', 'b', '.b']);

for (let i = 0; i < count; i++) {
  const pattern = some(1, 2, () => (below(5) ? segment() : '**')).join('/');
  const paths = some(8, 8, () => some(1, 2, name).join('/'));
  console.log(pattern, paths.filter((path) => matchesGlob(path, pattern)).join(' '));
  const noise = text(0, 12, MARKS);
  if (process.versions.gyre) assert.doesNotThrow(() => matchesGlob(paths[0], noise), noise);
}
