// Repeats one operation on one file through one interface, a few calls at a time.
const fs = require('node:fs');

const [operation, form, path, ...counts] = process.argv.slice(2);
const [total, inFlight] = counts.map(Number);

const viaCallback =
  (name) =>
  (...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)));
    });

const STREAMS = {
  async readFile(from) {
    let length = 0;
    for await (const chunk of fs.createReadStream(from)) length += chunk.length;
    return { length };
  },
  writeFile: (to, data) =>
    new Promise((resolve, reject) => {
      const stream = fs.createWriteStream(to).on('close', resolve).on('error', reject);
      for (let at = 0; at < data.length; at += 65536) stream.write(data.subarray(at, at + 65536));
      stream.end();
    }),
};

const FORMS = {
  callback: viaCallback,
  promise: (name) => fs.promises[name],
  stream: (name) => STREAMS[name],
  sync: (name) => fs[`${name}Sync`],
};

const run = FORMS[form](operation === 'readText' ? 'readFile' : operation);
const content = operation === 'writeFile' ? fs.readFileSync(path) : undefined;
const argumentsFor = (lane) =>
  ({ readText: [path, 'utf8'], writeFile: [`${lane}.out`, content] })[operation] ?? [path];

let started = 0;
let measure = 0;

async function work(lane) {
  const args = argumentsFor(lane);
  while (started++ < total) {
    const result = form === 'sync' ? run(...args) : await run(...args);
    measure += result?.length ?? result?.size ?? 1;
  }
  if (content === undefined) return;
  measure += fs.statSync(args[0]).size;
  fs.unlinkSync(args[0]);
}

Promise.all(Array.from({ length: inFlight }, (_, lane) => work(lane))).then(() =>
  console.log(measure),
);
