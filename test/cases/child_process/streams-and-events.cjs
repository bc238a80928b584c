const { spawn } = require('node:child_process');
const { once } = require('node:events');

const text = async (stream) => `${Buffer.concat(await stream.toArray())}`;

async function logEvents(child) {
  const events = [];
  for (const name of ['spawn', 'error', 'exit']) child.on(name, () => events.push(name));
  child.stdout.once('data', () => events.push('data'));
  const ending = await new Promise((resolve) => child.on('close', (...args) => resolve(args)));
  console.log(events, ending, child.killed, child.timedOut, child.stdin.destroyed, child.kill());
}

(async () => {
  const quick = spawn('echo', ['a']);
  // It ends before the loop first looks, and its output still comes first.
  for (const until = Date.now() + 50; Date.now() < until; );
  await logEvents(quick);
  await logEvents(spawn('./no-such-program'));
  await logEvents(spawn('sleep', ['60'], { timeout: 5, killSignal: 9 }));
  await logEvents(spawn('sleep', ['60'], { signal: AbortSignal.abort() }));
  await logEvents(spawn('sh', ['-c', '(sleep 0.2; echo late) & exit 1']));

  // Far more than the kernel holds, as text and bytes, queued while nothing reads.
  const cat = spawn('cat');
  const pieces = Array.from({ length: 3000 }, (_, i) => `${i}中`.repeat(i % 700));
  const accepted = pieces.map((piece, i) => cat.stdin.write(i % 2 ? piece : Buffer.from(piece)));
  cat.stdin.end('21', 'hex');
  await new Promise((resolve) => setTimeout(resolve, 50));
  console.log(accepted.at(-1), cat.stdout.readableLength < 200_000);
  console.log((await text(cat.stdout)) === `${pieces.join('')}!`);
  console.log(cat.stdin.bytesWritten, cat.stdout.bytesRead);

  const source = spawn('sh', ['-c', 'read line; echo joined']);
  const sink = spawn('tr', ['a-z', 'A-Z'], { stdio: [source.stdout] });
  source.stdin.end();
  console.log(await text(sink.stdout));

  const duplex = spawn('sh', ['-c', 'tr a b <&4 >&4'], { stdio: [0, 1, 2, 'ignore', 'pipe'] });
  console.log(duplex.stdio.map(Boolean), await text(duplex.stdio[4].end('aaa')));

  const deaf = spawn('sh', ['-c', 'exec <&-; echo closed; exec sleep 60']);
  await once(deaf.stdout, 'data');
  deaf.stdin.write('a');
  console.log({ ...(await once(deaf.stdin, 'error'))[0] }, deaf.kill(0), deaf.kill('sigkill'));

  const idle = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  idle.on('exit', () => console.log('never: an unreferenced child is not waited for')).unref();
})();
