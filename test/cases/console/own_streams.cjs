const { Console } = require('node:console');
const { channel } = require('node:diagnostics_channel');
const { Writable } = require('node:stream');

const { log } = console;
const lines = [];
const sink = (name, extra) =>
  Object.assign(
    new Writable({
      write(chunk, _, done) {
        lines.push(`${name} ${chunk}`);
        done();
      },
    }),
    extra,
  );

const both = new Console(sink('out'), sink('err'));
['bound'].forEach(both.log);
both.error(1);
new Console(sink('terminal', { isTTY: true })).warn(1);
new Console({ stdout: sink('plain', { isTTY: true }), colorMode: false }).log(1);
const shallow = Console({
  stdout: sink('shallow'),
  inspectOptions: { depth: 0 },
  groupIndentation: 4,
});
shallow.group();
shallow.log([[1]]);

channel('console.info').subscribe((args) => args.push('and more'));
const original = console._stdout;
console._stdout = sink('redirected');
console.info('global');
console._stdout = original;
log(lines, console instanceof Console, both instanceof Console, {} instanceof Console);

const failing = () =>
  new Writable({
    write() {
      throw new Error('broken');
    },
  });
const attempts = [
  () => new Console(failing()).log('ignored'),
  () =>
    new Console(new Writable({ write: (_, __, done) => done(new Error('late')) })).log('ignored'),
  () => new Console(failing(), undefined, false).log('reported'),
  () => new Console(),
  () => new Console({ stdout: sink(), colorMode: 'yes' }),
  () => new Console({ stdout: sink(), colorMode: true, inspectOptions: { colors: true } }),
  () => new Console({ stdout: sink(), groupIndentation: -1 }),
];
for (const attempt of attempts) {
  try {
    log(attempt());
  } catch (error) {
    log(error.code, error.message);
  }
}
