const readline = require('node:readline');
const { EventEmitter } = require('node:events');

process.env.TERM = 'xterm';

class Terminal extends EventEmitter {
  columns = 12;
  shown = '';
  write(text) {
    this.shown += text;
  }
  pause() {}
  resume() {}
}

const keys = new Terminal();
readline.emitKeypressEvents(keys);
keys.on('keypress', (text, key) => console.log(JSON.stringify([text, key])));
keys.emit('data', 'aZ1.\r\n\t\x7f\x01 😀\x1bb\x1b[A\x1b[1;5C\x1bOP\x1b[3;2~\x1b[Z\x1b[200~\x1b[');
keys.emit('data', '15~\x1b[[A\x1b[7^\x1b\x1b[B\x1b[99~');

const completer = (line) => [['apple', 'apply', 'bean'].filter((w) => w.startsWith(line)), line];
for (const typed of [
  'ab\x02X\x05Y\x01\x04',
  'one two.three\x17\x1bb\x1bd',
  'ab cd\x02\x0b\x15\x19\x1by',
  'abc\x1f\x1f\x1e',
  'a😀b\x02\x7f',
  '123456789漢字\x01\x05',
  'ab\rcd\rae\ra\x1b[A\x1b[A\x1b[B',
  'x\r\ny\n\x10\x10\x0e',
  'a\t\t\t',
]) {
  const terminal = new Terminal();
  const reader = readline.createInterface(terminal, terminal, completer, true);
  reader.prompt();
  for (const character of typed) terminal.emit('data', character);
  const { line, cursor, history } = reader;
  console.log(JSON.stringify([line, cursor, reader.getCursorPos(), history, terminal.shown]));
  reader.close();
}
