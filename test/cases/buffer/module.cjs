const buffer = require('node:buffer');
const { show, table } = require('./probe.cjs');

table(['', 'YQ', 'YQ= =', ' Y\nWJ j', 'a', 'YQ=', 'Y-', 'é€', undefined], atob);
table(['', 'aé', '€', null], btoa);
table([[0x61], [0xc3, 0xa9], [0xed, 0xa0, 0x80], [0xc3]], (items) => {
  const bytes = Uint8Array.from(items);
  return [buffer.isUtf8(bytes), buffer.isAscii(bytes.buffer)];
});
table(['utf16le', 'latin1', 'ascii', 'hex'], (to) =>
  buffer.transcode(Buffer.from('é€😀'), 'utf8', to),
);
show(
  () => [buffer.constants, buffer.kMaxLength, buffer.atob === atob, buffer.Buffer === Buffer],
  () => [buffer.isLatin1('é'), buffer.isLatin1('€')],
  () => buffer.isUtf8('a'),
  () => buffer.transcode(Buffer.of(255), 'utf8', 'utf16le'),
  () => Object.assign(buffer, { INSPECT_MAX_BYTES: -1 }),
  () => Object.assign(buffer, { INSPECT_MAX_BYTES: 2 }) && Buffer.from('abcd'),
  () => atob(),
);
