// The load of tools/soak. Usage: gyre --expose-gc load.cjs SECONDS SAMPLES
// Prints each sample as a line of JSON.

const assert = require('node:assert');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { setImmediate: nextTurn, setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');

const SHARE_OF_A_CORE = 0.15;
const HOST = '127.0.0.1';
const SOURCE = fs.readFileSync(__filename, 'utf8');

const done = { timers: 0, reads: 0, connections: 0, requests: 0, workers: 0, children: 0 };
const echo = net.createServer((socket) => socket.on('error', () => {}).pipe(socket));
const web = http.createServer((request, response) => request.pipe(response));
const agent = new http.Agent({ keepAlive: true });

// Up to 32,768 lists of past delays are kept and then dropped together, which would hide a leak.
async function timer() {
  clearTimeout(setTimeout(assert.fail, 1e6 + (done.timers % 5000)));
  await sleep(done.timers++ % 5);
  await nextTurn();
}

const READS = [
  () => fs.promises.readFile(__filename, 'utf8'),
  () => text(fs.createReadStream(__filename, { highWaterMark: 2048 })),
  () => promisify(fs.readFile)(`${__filename}.absent`).catch(() => SOURCE),
];

async function read(i) {
  assert.equal(await READS[i % READS.length](), SOURCE);
  done.reads++;
}

async function connection(i) {
  const socket = net.connect(echo.address().port, HOST);
  socket.end(SOURCE);
  if (i === 0) await once(socket, 'data').then(() => socket.destroy());
  else assert.equal(await text(socket), SOURCE);
  done.connections++;
}

async function request(i) {
  const sent = http.request({
    host: HOST,
    port: web.address().port,
    method: 'POST',
    agent: i % 4 === 0 ? false : agent,
    headers: { [`x-new-${done.requests++}`]: 'name' },
  });
  const [response] = await once(sent.end(SOURCE), 'response');
  assert.equal(await text(response), SOURCE);
}

async function worker() {
  const thread = new Worker(
    `const { parentPort } = require('node:worker_threads');
     require('node:fs').promises.stat('.').then(() => parentPort.postMessage('up'));
     parentPort.once('message', () => {});`,
    { eval: true },
  );
  await once(thread, 'message');
  if (done.workers++ % 2 === 0) thread.terminate();
  else thread.postMessage('end');
  await once(thread, 'exit');
}

async function child() {
  await promisify(execFile)('/bin/sh', ['-c', ':']);
  done.children++;
}

function round() {
  const mix = [
    [timer, 100],
    [read, 24],
    [connection, 6],
    [request, 12],
    [worker, 1],
    [child, 1],
  ];
  return Promise.all(mix.flatMap(([work, length]) => Array.from({ length }, (_, i) => work(i))));
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function sample() {
  agent.destroy();
  await sleep(100);
  // This kind also gives back the young generation, which V8 enlarges for minutes on end.
  gc({ type: 'major', execution: 'sync', flavor: 'last-resort' });
  const { rss, heapUsed, external } = process.memoryUsage();
  const levels = {
    rss,
    heap: heapUsed + external,
    descriptors: fs.readdirSync('/proc/self/fd').length,
    threads: fs.readdirSync('/proc/self/task').length,
  };
  console.log(JSON.stringify({ levels, done, cpu: cpuSeconds() }));
}

async function main(seconds, samples) {
  await Promise.all([echo, web].map((server) => once(server.listen(0, HOST), 'listening')));
  for (let taken = 1; taken <= samples; taken++) {
    do {
      await round();
      await sleep(Math.max(1, 1000 * (cpuSeconds() / SHARE_OF_A_CORE - process.uptime())));
    } while (process.uptime() < (seconds * taken) / samples);
    await sample();
  }
  echo.close();
  web.close();
}

main(...process.argv.slice(2).map(Number));
