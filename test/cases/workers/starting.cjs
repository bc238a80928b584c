const { open } = require('node:fs/promises');
const { join } = require('node:path');
const { text } = require('node:stream/consumers');
const { pathToFileURL } = require('node:url');
const { SHARE_ENV, setEnvironmentData } = require('node:worker_threads');
const run = require('./fixtures/run.cjs');

async function main() {
  const file = join(__dirname, 'fixtures/module.mjs');
  await run(file, { workerData: { n: 1n }, argv: [1, 'b'] }, (worker) => {
    worker.on('online', () => console.log('online', worker.threadId));
  });
  await run(pathToFileURL(file));
  await run(new URL('data:text/javascript,console.log(typeof require, await 1)'));
  await run('import { threadId } from "node:worker_threads"; console.log(threadId)', {
    eval: true,
  });
  await run(join(__dirname, 'fixtures/missing.js'));

  setEnvironmentData('key', [1]);
  process.env.FROM_PARENT = 'yes';
  function environment({ parentPort, getEnvironmentData, threadName }) {
    const { FROM_PARENT, GIVEN } = structuredClone(process.env);
    process.env.FROM_WORKER = 1;
    parentPort.postMessage([
      FROM_PARENT,
      GIVEN,
      process.env.FROM_WORKER,
      getEnvironmentData('key'),
      threadName,
    ]);
  }
  for (const env of [undefined, { GIVEN: 2 }, SHARE_ENV]) {
    await run(environment, { env, name: 'named' });
    console.log(process.env.FROM_WORKER);
  }

  await run(() => {
    process.on('SIGINT', () => {});
    for (const name of ['chdir', 'abort', 'umask', 'setuid']) {
      try {
        process[name](0);
      } catch (error) {
        console.log(error.code, error.message);
      }
    }
    console.log(process.argv[1], __filename);
  });

  await run(
    () => process.stdin.pipe(process.stderr),
    { stdin: true, stderr: true },
    async (worker) => {
      for (let i = 0; i < 10; i++) worker.stdin.write('é'.repeat(50_000));
      worker.stdin.end(Buffer.from('!'));
      main.echoed = text(worker.stderr);
    },
  );
  console.log((await main.echoed).length);

  await run(
    () => {
      for (let i = 0; i < 5000; i++) console.log('x'.repeat(99));
      process.on('exit', () => console.log('last'));
      process.exit();
    },
    { stdout: true },
    (worker) => {
      main.printed = text(worker.stdout);
    },
  );
  console.log((await main.printed).length);

  const handle = await open(__filename);
  await run(
    async ({ parentPort, workerData: [handle, file] }) => {
      parentPort.postMessage([
        (await handle.readFile('utf8')).slice(0, 5),
        file.name,
        await file.text(),
      ]);
      await handle.close();
    },
    { workerData: [handle, new File(['con', 'tent'], 'name')], transferList: [handle] },
  );
  console.log(handle.fd);

  const { port1, port2 } = new MessageChannel();
  const counter = new Int32Array(new SharedArrayBuffer(4));
  const heard = new Promise((resolve) => port1.once('message', resolve));
  await run(
    ({ Worker, workerData }) => {
      const code = `const { port, counter } = require('node:worker_threads').workerData;
        Atomics.add(counter, 0, 5);
        port.postMessage('from the grandchild');`;
      new Worker(code, { eval: true, workerData, transferList: [workerData.port] });
    },
    { workerData: { port: port2, counter }, transferList: [port2] },
  );
  console.log(await heard, counter[0]);

  await run(
    ({ parentPort }) => parentPort.once('message', (n) => parentPort.postMessage(n + 1)),
    {},
    (worker) => worker.postMessage(1),
  );
}
main();
