const readline = require('node:readline');
const fs = require('node:fs/promises');
const { once } = require('node:events');
const { PassThrough, Readable } = require('node:stream');

async function split(chunks) {
  const input = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
  console.log(await Array.fromAsync(readline.createInterface({ input, crlfDelay: Infinity })));
}

async function main() {
  await split(['a\nb', 'c\r', '\nd\r\r\n', '\n', 'e\u2028f']);
  await split([
    [0xe2, 0x82],
    [0xac, 10],
  ]);
  await split([]);

  const input = new PassThrough();
  const output = new PassThrough({ encoding: 'utf8' });
  const reader = readline.promises.createInterface({ input, output });
  const answer = reader.question('one? ');
  input.write('yes\n');
  console.log(await answer, reader.getPrompt());
  const controller = new AbortController();
  const aborted = reader.question('two? ', { signal: controller.signal });
  controller.abort('why');
  await aborted.catch((error) => console.log(error.name, error.cause));
  for (const event of ['pause', 'resume', 'close']) reader.on(event, () => console.log(event));
  reader.pause().resume();
  input.end('last');
  console.log(await once(reader, 'line'), JSON.stringify(output.read()));
  await reader.question('three? ').catch((error) => console.log(error.code));

  const broken = new PassThrough();
  const lines = Array.fromAsync(readline.createInterface(broken));
  broken.destroy(new Error('broken'));
  await lines.catch((error) => console.log(error.message));

  for (const bad of [{ completer: 1 }, { history: 1 }, { historySize: -1 }, { tabSize: 0 }]) {
    try {
      readline.createInterface({ input, ...bad });
    } catch (error) {
      console.log(error.code);
    }
  }

  const folder = await fs.mkdtemp(`${require('node:os').tmpdir()}/lines-`);
  await fs.writeFile(`${folder}/file`, Array.from({ length: 30000 }, (_, i) => i).join('\r\n'));
  let inOrder = 0;
  for await (const line of (await fs.open(`${folder}/file`)).readLines()) {
    if (line === `${inOrder}`) inOrder++;
    if (inOrder % 5000 === 0) await new Promise(setImmediate);
  }
  console.log(inOrder);
  await fs.rm(folder, { recursive: true });
}
main();
