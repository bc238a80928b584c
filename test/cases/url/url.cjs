const { domainToASCII, domainToUnicode, format, urlToHttpOptions } = require('node:url');
const { show, table } = require('../buffer/probe.cjs');

const PARTS = 'href origin protocol username password host hostname port pathname search hash';
const partsOf = (url) => PARTS.split(' ').map((name) => url[name]);
const FULL = 'https://u:p@例え.test:8443/a/../é b?q=1#h';

console.log(new URL(FULL));
table(
  [
    FULL,
    'HTTP://a:80?#',
    'ws://u@[::1]',
    'http://:p@0x7f.1',
    'mailto:a@b',
    'x:/.//p',
    'x://',
    '../c',
    'blob:https://a/b',
    'file:///C|/a',
    'http://a b',
  ],
  (input) => partsOf(new URL(input, 'http://base/a/b')),
);
for (const value of ['', 'ws', '80', 'é/?# ']) {
  table(PARTS.split(' '), (name) => Object.assign(new URL(FULL), { [name]: value }).href);
}
table(['中文.COM', 'xn--fiq228c.com', 'a b'], (name) => [
  domainToASCII(name),
  domainToUnicode(name),
]);
show(
  () => new URL(),
  () => [URL.parse('a'), URL.parse('a', 'x:/b/').href, URL.canParse('a'), URL.canParse('a:')],
  () => JSON.stringify([new URL('a:b'), Object.keys(new URL('a:b'))]),
  () => format(new URL(FULL), { auth: false, search: false, fragment: false, unicode: true }),
  () => Object.entries(urlToHttpOptions(new URL('http://a%20:b@[::1]:8/p?q#h'))),
);
