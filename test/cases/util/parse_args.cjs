const { parseArgs } = require('node:util');
const attempt = require('./attempt.cjs');

const options = {
  file: { type: 'string', short: 'f', multiple: true },
  name: { type: 'string', default: 'none' },
  color: { type: 'boolean', short: 'c' },
};
const parse = (line, config) =>
  attempt(() => JSON.stringify(parseArgs({ args: line.split(' '), options, ...config })));

parse('-cfa -f b --file=-c --name= --color', { tokens: true });
parse('-cf - x -- -c', { allowPositionals: true, tokens: true });
parse('--no-color', { allowNegative: true, tokens: true });
parse('-xy --other=1 --color=2 --__proto__=3 --name', { strict: false });
for (const line of ['-x', 'stray', '-f', '-f -c', '--name --color', '--color=1', '--no-color'])
  parse(line);
parse('--x', { allowPositionals: true });
for (const a of [
  1,
  { type: 'number' },
  { type: 'string', short: 'ab' },
  { type: 'boolean', default: 1 },
]) {
  parse('', { options: { a } });
}
attempt(() => parseArgs());
