// Well-formed files must give what they were made from, and any text must parse.

const assert = require('node:assert');
const { parseEnv } = require('node:util');
const { count, damage, pick, some, text } = require('./random.cjs');

const PIECES = [
  'a',
  'b c',
  '=',
  '#',
  '$A',
  'é😀',
  '\\',
  '"',
  "'",
  '`',
  '\n',
  'x\u2028B=x',
  'export',
];
const space = () => text(0, 2, [' ', '\t']);
const comment = () => `#${text(0, 3, PIECES).replaceAll('\n', '')}`;

function assignment(expected) {
  const name = text(1, 2, ['A', 'b_1', 'export', '__proto__']);
  const quote = pick(['', '"', "'", '`']);
  const banned = quote ? [quote] : ['#', '\n', '"', "'", '`'];
  const value = text(
    0,
    4,
    PIECES.filter((piece) => !banned.includes(piece)),
  );
  expected[name] = value;
  const left = `${space()}${pick(['', 'export '])}${name}${space()}`;
  return `${left}=${space()}${quote}${value}${quote}${space()}${pick([space, comment])()}`;
}

for (let i = 0; i < count; i++) {
  const expected = Object.create(null);
  const lines = some(0, 5, () => pick([assignment, assignment, comment, space])(expected));
  const file = pick(['', '\ufeff']) + lines.join('\n').replaceAll('\n', pick(['\n', '\r\n']));
  assert.deepStrictEqual([file, parseEnv(file)], [file, expected]);
  for (const name in parseEnv(`${damage(Buffer.from(file))}`)) assert.doesNotMatch(name, /[=\n]/);
  console.log(JSON.stringify(file));
}
