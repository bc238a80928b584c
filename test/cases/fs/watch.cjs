const { once } = require('node:events');
const fs = require('node:fs');
const { check } = require('./sandbox.cjs');

// The first event that names `wanted`, after `change` has run.
function eventFor(watcher, wanted, change) {
  return new Promise((resolve) => {
    watcher.on('change', (type, name) => name === wanted && resolve([type, name]));
    change();
  });
}

(async () => {
  const flat = fs.watch('.', { ignore: '*.log' }, (_type, name) => {
    if (name.endsWith('.log')) console.log('not ignored');
  });
  fs.writeFileSync('noise.log', '');
  await check('changed', () => eventFor(flat, 'file', () => fs.appendFileSync('file', '!')));
  await check('made', () => eventFor(flat, 'né', () => fs.mkdirSync('né')));
  flat.close();
  await once(flat, 'close');

  const deep = fs.watch('dir', { recursive: true });
  await check('deep', () => eventFor(deep, 'sub/new', () => fs.writeFileSync('dir/sub/new', '')));
  await check('filled before it is watched', () =>
    eventFor(deep, 'x/y/z', () => fs.mkdirSync('dir/x/y/z', { recursive: true })),
  );
  await check('then watched', () =>
    eventFor(deep, 'x/y/z/new', () => fs.writeFileSync('dir/x/y/z/new', '')),
  );
  await check('removed', () => eventFor(deep, 'sub/b.js', () => fs.rmSync('dir/sub/b.js')));
  await check('namesake', () =>
    eventFor(deep, 'sub/sub', () => fs.writeFileSync('dir/sub/sub', '')),
  );
  await new Promise((resolve) => setTimeout(resolve, 20));
  await check('its removal', () => eventFor(deep, 'sub/sub', () => fs.rmSync('dir/sub/sub')));
  deep.close();

  const controller = new AbortController();
  const events = fs.promises.watch('.', { signal: controller.signal });
  const first = events.next();
  fs.unlinkSync('dangling');
  console.log((await first).value);
  controller.abort();
  await check('aborted', () => events.next());
  await check('missing', () => fs.watch('missing'));

  const poller = fs.watchFile('later', { interval: 2 }, () => {});
  const sizes = async () => (await once(poller, 'change')).map(({ size }) => size);
  await check('not there yet', sizes);
  fs.renameSync('file', 'later');
  await check('there', sizes);
  fs.truncateSync('later', 3);
  await check('shorter', sizes);
  fs.unwatchFile('later');
  await once(poller, 'stop');

  fs.watch('.').unref();
  fs.watchFile('later', { persistent: false }, () => {});
})();
