process.noDeprecation = true;
const punycode = require('node:punycode');
const { table } = require('../buffer/probe.cjs');

table(['', 'a-', 'mañana', '例え😀'], (text) => [
  punycode.encode(text),
  punycode.decode(punycode.encode(text)),
]);
table(['é-a', ' ', '9999999999'], punycode.decode);
table(['é@mañana。com', 'xn--maana-pta.com'], (name) => [
  punycode.toASCII(name),
  punycode.toUnicode(name),
]);
