const { AsyncLocalStorage } = require('node:async_hooks');
const { finished, PassThrough } = require('node:stream');

const a = new AsyncLocalStorage();
const b = new AsyncLocalStorage({ name: 'b', defaultValue: 'default' });
const show = (label) => console.log(label, a.getStore(), b.getStore());
const stream = new PassThrough();

const snapshot = a.run(1, () => {
  b.run(2, show, 'nested');
  a.exit(show, 'exited');
  b.run(undefined, show, 'undefined is a store');
  a.run(3, () => b.enterWith('entered'));
  show('only its own store is undone');
  try {
    a.run(4, () => {
      throw new Error();
    });
  } catch {
    show('after a throw');
  }
  finished(stream, () => show('finished'));
  (async () => {
    await 0;
    show('await');
  })();
  return AsyncLocalStorage.snapshot();
});
show('outside');
a.run(5, snapshot, show, 'snapshot');

const scope = a.withScope(6);
show('scope');
scope.dispose();
stream.destroy();

setImmediate(() => {
  a.enterWith(7);
  a.disable();
  show('disabled');
});
setImmediate(show, 'the next callback');
